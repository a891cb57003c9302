"""The ways to narrow down traces. The page's form and the API's query are both made from these."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from skills_app.core.skill import NO_SKILL
from skills_app.models import Report, Trace, TraceSource
from skills_app.models.traces import ANSWER, SEVERAL_CALLS, TraceCall
from skills_app.queries.ids import sent_id
from skills_app.queries.periods import period
from skills_app.queries.search import search_traces

Kind = Literal["words", "id", "assistant", "skill", "outcome", "flag", "number", "day"]


class Filter(NamedTuple):
    kind: Kind
    # None for one that the page does not offer.
    label: Any
    # The column that must equal the value, for a filter that is as simple as that.
    column: str = ""
    bounds: Mapping[str, int] = {}
    # For the API's reference.
    about: str | None = None


TRACE_FILTERS = {
    "id": Filter("id", None, "key", about="As its sender gave it."),
    "search": Filter("words", _("Search words, numbers or ids"), bounds={"max_length": 1000}),
    "assistant": Filter("assistant", _("Assistant"), "assistant", about="By default, all."),
    "skill": Filter("skill", _("Skill"), about="Called in any of its calls."),
    "outcome": Filter("outcome", _("Outcome"), "outcome"),
    "guessed": Filter("flag", _("Has a guessed detail"), "has_guess"),
    "reported": Filter("flag", _("Reported")),
    "release": Filter(
        "number", _("Release"), "release_number", {"min_value": 1, "max_value": 2**31 - 1}
    ),
    "user_id": Filter("id", _("Customer's id"), "user_id"),
    "conversation_id": Filter("id", _("Conversation's id"), "conversation_id"),
    "since": Filter("day", _("From")),
    "until": Filter("day", _("To")),
    "playground": Filter("flag", _("Playground tries instead"), about="Tries, and not traffic."),
}


def find_traces(**given: Any) -> QuerySet[Trace]:
    """Those that pass the `TRACE_FILTERS` given, newest first. An empty filter passes all."""
    tries = Q(source=TraceSource.PLAYGROUND)
    traces = Trace.objects.defer("text").filter(tries if given.get("playground") else ~tries)
    for name, value in given.items():
        each = TRACE_FILTERS[name]
        if each.column and value:
            held = sent_id(each.column, value) if each.kind == "id" else value
            traces = traces.filter(**{each.column: held})
    if skill := given.get("skill"):
        traces = traces.filter(calling(skill, is_guessed=bool(given.get("guessed"))))
    if given.get("reported"):
        traces = traces.filter(pk__in=Report.objects.values("trace"))
    traces = traces.filter(**period("time", given.get("since"), given.get("until")))
    # Last, since how it searches depends on how many traces are left.
    if search := given.get("search", "").strip():
        traces = search_traces(traces, search)
    return traces


def calling(skill: str, *, is_guessed: bool = False) -> Q:
    """Traces with a call of this skill, and with `is_guessed` a guess in that very call."""
    if skill == NO_SKILL:
        return Q(pk__in=()) if is_guessed else Q(skill=skill) & ~Q(outcome=ANSWER)
    calls, alone = TraceCall.objects.filter(skill=skill), Q(skill=skill)
    # Where there is none, the index by skill gives the newest without sorting.
    if not calls.exists():
        return alone
    if is_guessed:
        calls, alone = calls.filter(has_guess=True), alone & ~SEVERAL_CALLS
    return alone | Q(pk__in=calls.values("trace"))
