"""A test that came from a conversation is only for those who may read conversations."""

from skills_app.actions.changes.cases import propose_case_edit
from skills_app.actions.runs.runs import start_run
from skills_app.actions.traffic.reports import report_trace
from skills_app.core.finding import Finding
from skills_app.models import Change, EvalRun, Study, Trace, User
from tests.support.caller import Caller
from tests.support.traffic import sent
from tests.support.visitor import Visitor, do_queued_runs
from tests.sweeps.filled import ALL_PAGES, ALL_ROUTES

WORD = "quokka"


def places_showing(filled, user):
    browser, api = Visitor(user).client, Caller("manage", user=user.username).client
    run = filled.rows["runs"].pk
    urls = [*map(filled.page, ALL_PAGES), f"/runs/{run}?show=all", f"/cases?search={WORD[:-1]}"]
    urls += ["/skills/refund_status"]
    replies = {url: browser.get(url) for url in urls}
    for route in ALL_ROUTES:
        if route.startswith("GET"):
            replies[route] = api.generic(*filled.request(route))
    return {place for place, reply in replies.items() if WORD.encode() in reply.getvalue()}


def test_no_page_or_route_shows_it_to_a_person_with_no_role(filled, owner, support):
    sent(f"Where is my parcel, {WORD}?")
    trace, change = Trace.objects.latest("pk"), Change.objects.first()
    row = report_trace(trace, skill="refund_status", comment=WORD, actor=support.user).case
    propose_case_edit(change, row, row.case.replace(must_pass=True), actor=owner.user)
    run = start_run(change, actor=owner.user)
    do_queued_runs()
    quoting = Finding.of("embedder_server_failed", name="e", detail=WORD)
    EvalRun.objects.update(failure=quoting)
    Study.objects.update(failure=quoting)
    trace.delete()
    filled.rows |= {"cases": row, "runs": run}
    filled.values["case"] = row.pk

    assert len(places_showing(filled, support.user)) > 20
    # Even the person who reported it.
    User.objects.filter(pk=support.user.pk).update(is_support=False)
    assert places_showing(filled, User.objects.get(pk=support.user.pk)) == set()
    assert "2 test messages are from conversations" in support.open("/cases").text
