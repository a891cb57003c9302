"""A contest between two models or wordings, as a table."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from skills_app.actions.changes.assistants import ADMIN_SETTINGS
from skills_app.analysis.evaluation.result import Rate, Summary
from skills_app.analysis.tuning.contest import Contest, Showing
from skills_app.core.catalogue import Catalogue
from skills_app.queries.access import is_admin
from skills_app.web.forms.tuning import SIDES, WORDINGS, PriceForm, chooser_name
from skills_app.web.http import Request
from skills_app.web.tags import percent

_PRICED_MESSAGES = 1000


class Column(NamedTuple):
    key: str
    name: str
    wording: str
    showing: Showing
    is_taken: bool
    needs_admin: bool


class Line(NamedTuple):
    label: str
    meaning: str
    # For each side, a figure and a note.
    cells: list[tuple[str, str]]


def describe_contest(request: Request, catalogue: Catalogue, found: Contest) -> dict[str, Any]:
    first, second = found.showings
    prices = PriceForm(request.GET, (first.side, second.side))
    columns = []
    for key, showing in zip(SIDES, found.showings, strict=True):
        side = showing.side
        moved = {n for n, value in side.edits().items() if value != getattr(catalogue.router, n)}
        wording = WORDINGS["plain" if side.plain_descriptions else "normal"] if side.model else ""
        needs_admin = bool(moved & ADMIN_SETTINGS) and not is_admin(request.user)
        columns.append(
            Column(key, chooser_name(side), str(wording), showing, not moved, needs_admin)
        )
    return {
        "found": found,
        "headline": _headline(found.summary),
        "columns": columns,
        "lines": [*_accuracy(found.summary), *_cost(found, prices), *_time(found)],
        "prices": prices,
    }


def _headline(summary: Summary) -> str:
    if not summary.cases:
        return _("No test message was answered by both, so there is nothing to compare.")
    return {
        "better": _("B is right more often than A, by more than luck would give."),
        "worse": _("A is right more often than B, by more than luck would give."),
        "unclear": _("The difference between A and B is too small to rule out luck."),
    }.get(summary.verdict, _("A and B get the same test messages right."))


def _accuracy(summary: Summary) -> list[Line]:
    def rates(name: str) -> list[tuple[str, str]]:
        both: list[Rate] = [getattr(arm, name) for arm in (summary.a, summary.b)]
        return [(percent(rate), _("%(count)d of %(of)d") % dict(rate)) for rate in both]

    alone = [(_whole(count), "") for count in (summary.broken, summary.fixed)]
    lines = [
        Line(_("Right answer"), _("of the test messages that both answered"), rates("hit")),
        Line(_("Right on its own"), _("test messages that the other got wrong"), alone),
        Line(_("Wrong skill"), _("went to a skill that should not answer"), rates("misuse")),
    ]
    if summary.a.details.of or summary.b.details.of:
        lines += [Line(_("Details right"), _("where a test message lists them"), rates("details"))]
    return lines if summary.cases else []


def _cost(found: Contest, prices: PriceForm) -> list[Line]:
    def tokens(count: Callable[[Showing], float]) -> list[tuple[str, str]]:
        return [
            (_whole(count(each)), "") if each.has_tokens else ("–", _("Not reported"))
            for each in found.showings
        ]

    def money(key: str, showing: Showing) -> tuple[str, str]:
        given = prices.prices(key) if showing.side.model else (0, 0)
        if not showing.has_tokens:
            return "–", _("Not reported")
        if given is None:
            return "–", _("Give its prices below")
        cost = _PRICED_MESSAGES * showing.cost(*given)
        places = 4 if 0 < cost < 0.1 else 2
        return number_format(round(cost, places), places, force_grouping=True), ""

    calls = [(_whole(_PRICED_MESSAGES * each.calls), "") for each in found.showings]
    return [
        Line(_("Model calls"), _("for 1,000 messages; a faulty answer takes a second call"), calls),
        Line(
            _("Tokens read"),
            _("for each message; models charge by these pieces of words"),
            tokens(lambda each: each.input_tokens),
        ),
        Line(_("Tokens written"), _("for each message"), tokens(lambda each: each.output_tokens)),
        Line(
            _("Cost"),
            _("of 1,000 messages, in the currency of your prices"),
            list(map(money, SIDES, found.showings)),
        ),
    ]


def _time(found: Contest) -> list[Line]:
    def cell(showing: Showing, milliseconds: float | None) -> tuple[str, str]:
        if milliseconds is None:
            return "–", _("Not timed: its answers were saved ones") if showing.usage.reused else ""
        note = ngettext("from %d new answer only", "from %d new answers only", showing.timed)
        shown = _("%s ms") % _whole(milliseconds) if milliseconds >= 1 else _("under 1 ms")
        return shown, note % showing.timed if showing.usage.reused else ""

    return [
        Line(
            _("Usual wait"),
            _("half of the choices took less"),
            [cell(each, each.median_ms) for each in found.showings],
        ),
        Line(
            _("Long wait"),
            _("one choice in twenty took longer"),
            [cell(each, each.slow_ms) for each in found.showings],
        ),
    ]


def _whole(value: float) -> str:
    return number_format(round(value), force_grouping=True)
