"""Conversations as assistants send them."""

from skills_app.actions.traffic.intake import record_traces
from skills_app.actions.traffic.reports import report_trace
from skills_app.actions.traffic.traces import route_for_runtime
from skills_app.models import Trace
from skills_app.wire.traces import SentTrace, Spoken

PHONE = "13800138000"


def sent(text, skill="track_parcel", arguments=None, **fields):
    key = f"t{Trace.objects.count()}"
    calls = [{"skill": skill, "arguments": arguments or {}}] if skill else []
    trace = {"id": key, "messages": [{"role": "user", "content": text}], "calls": calls}
    record_traces([SentTrace.model_validate(trace | fields)], assistant="main")
    return Trace.objects.get(key=key).get_absolute_url()


def routed(text):
    return route_for_runtime(
        Spoken(messages=[{"role": "user", "content": text}]), assistant="main"
    ).get_absolute_url()


def traffic(release, **counts):
    """So many turns for each skill, all on one release."""
    traces = [
        {"id": f"{release}-{skill}-{n}", "release": release, "calls": [{"skill": skill}]}
        for skill, count in counts.items()
        for n in range(count)
    ]
    record_traces(
        [SentTrace(messages=[{"role": "user", "content": "Hi"}], **each) for each in traces],
        assistant="main",
    )


def misrouted(support, text, skill, *, comment="", **fields):
    """The report of a new conversation that should have gone to `skill`, made with no pages."""
    sent(text, **fields)
    return report_trace(
        Trace.objects.latest("pk"), skill=skill, comment=comment, actor=support.user
    )


def make_test(support, url, **typed):
    return support.open(url).follow("Right? Make a test").press("Save the test message", **typed)


def report(support, url, skill, **typed):
    return support.open(url).follow("Wrong? Report").press("Send the report", skill=skill, **typed)
