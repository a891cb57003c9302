"""A replay in words: what it would take, and what it found."""

from collections import Counter
from typing import Any, NamedTuple

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from skills_app.analysis.masking.exchanges import masked
from skills_app.analysis.replay import Places, Replay
from skills_app.core.case import ASK_BACK
from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Message
from skills_app.core.skill import NO_SKILL
from skills_app.queries.proposal import Proposal
from skills_app.queries.replay import MOST, Moved, staleness_of, still_held, with_words
from skills_app.web.context import Labels
from skills_app.web.forms.base import QuickSelect
from skills_app.web.http import Request, page_of

_USUAL = 500
_PER_PAGE = 25
_PATHS_SHOWN = 5
_EARLIER_SHOWN = 2


class Offer(NamedTuple):
    most: int
    label: str
    is_usual: bool


class Row(NamedTuple):
    moved: Moved
    live: str
    draft: str
    # What came just before the customer's last words.
    earlier: list[Message]


def offers(available: int, models: int) -> list[Offer]:
    """The sizes of replay to choose from. `models` is how many of its sides ask a chat model."""
    found = []
    for most in sorted({min(size, available) for size in (100, _USUAL, MOST)} - {0}):
        if models:
            words = ngettext(
                "The newest message: up to %(calls)s model calls",
                "The newest %(most)s messages: up to %(calls)s model calls",
                most,
            )
        else:
            words = ngettext("The newest message", "The newest %(most)s messages", most)
        counts = {"most": most, "calls": most * models}
        label = words % {k: number_format(v, force_grouping=True) for k, v in counts.items()}
        found.append(Offer(most, label, most == min(_USUAL, available)))
    return found


def describe_replay(
    request: Request, proposal: Proposal, assistant: str, replay: Replay
) -> dict[str, Any]:
    labels, held = Labels(), still_held(replay.moves)

    def named(places: Places) -> str:
        return _(" and ").join(map(labels.skill, places))

    paths: Counter[tuple[str, str]] = Counter()
    for move in replay.moves:
        paths[named(move.live), named(move.draft)] += len(move.traces)
    page = page_of(request, held, _PER_PAGE)
    return {
        "replay": replay,
        "staleness": staleness_of(replay, proposal, assistant),
        "paths": paths.most_common(_PATHS_SHOWN),
        "more_paths": max(len(paths) - _PATHS_SHOWN, 0),
        "erased": replay.moved - sum(len(move.traces) for move in held),
        "page": page,
        "rows": [
            Row(each, named(each.move.live), named(each.move.draft), _earlier(each))
            for each in with_words(list(page))
        ],
        "skill_select": _skill_select(proposal.candidate.catalogue_for(assistant), labels),
    }


def _earlier(moved: Moved) -> list[Message]:
    before = masked(moved.trace.exchange).conversation.history
    spoken = [each for each in before if each.role in ("user", "assistant") and each.content]
    return spoken[-_EARLIER_SHOWN:]


def _skill_select(catalogue: Catalogue, labels: Labels) -> str:
    """The list of skills to label a move with, drawn once for all the rows."""
    names = sorted(catalogue.by_name, key=lambda name: labels.skill(name).lower())
    choices = [(name, labels.skill(name)) for name in (NO_SKILL, ASK_BACK, *names)]
    attrs = {"required": True, "aria-label": _("The skill that should answer")}
    return QuickSelect(attrs, [("", _("Choose a skill")), *choices]).render("expected", "")
