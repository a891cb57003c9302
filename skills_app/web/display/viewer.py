"""A decision explained: for a runtime's trace, a playground try and a comparison's result alike."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Message
from skills_app.core.decision import BUILT_IN, Candidate, Decision, Source
from skills_app.core.skill import Definition
from skills_app.core.tools import is_worded_as, tool_of
from skills_app.core.trace import Exchange
from skills_app.models import Skill
from skills_app.queries.catalogue import live_edition, skills_by_name
from skills_app.web.context import Labels
from skills_app.web.display.values import show_value

_SKILLS_OPEN = 8


class Detail(NamedTuple):
    key: str
    name: str
    label: str
    value: str
    source: Source
    # "good", "warn" or "", and the words.
    tone: str
    verdict: str
    is_part: bool


class Piece(NamedTuple):
    text: str
    # Of the details that came from these words.
    keys: str


class Turn(NamedTuple):
    message: Message
    pieces: list[Piece]
    # For each of its calls, the skill's title and the arguments.
    calls: list[tuple[str, str]]


class Seen(NamedTuple):
    candidate: Candidate
    is_chosen: bool
    version: str
    # Empty when it was not recorded.
    wording: str
    # None for a skill that the console does not know.
    row: Skill | None
    has_changed: bool


def explain(
    exchange: Exchange, then: Catalogue, expected: Sequence[str] | None = None
) -> dict[str, Any]:
    """`then` is the catalogue of the time. `expected` are the right skills, if anyone has said."""
    decision, labels = exchange.decision, Labels()

    def definition(skill: str) -> Definition:
        return then.by_name[skill].definition if skill in then.by_name else Definition()

    calls = [
        (call, list(_details(call.arguments, call.sources, f"d{at}", definition(call.skill))))
        for at, call in enumerate(decision.calls)
    ]
    details = [detail for _call, each in calls for detail in each]
    seen, missed, unlisted = _skills(exchange, then)
    cut = max([_SKILLS_OPEN, *(at + 1 for at, each in enumerate(seen) if each.is_chosen)])
    return {
        "exchange": exchange,
        "decision": decision,
        "is_built_in": decision.router == BUILT_IN and not exchange.from_runtime,
        "headline": _headline(decision, labels),
        "diagnoses": list(_diagnoses(exchange, then, expected or (), labels)),
        "turns": [
            Turn(message, _pieces(message, at, details), _made(message, labels))
            for at, message in enumerate(exchange.conversation.messages)
        ],
        "seen": seen[:cut],
        "more_seen": seen[cut:],
        "missed": missed,
        "unlisted": unlisted,
        "chosen": next((each.candidate for each in seen if each.is_chosen), None),
        "runner_up": _runner_up(seen),
        "calls": calls,
        "questions": [
            (definition(q.skill).label_of(q.parameter), _why_asked(q.why))
            for q in decision.questions
        ],
    }


def _headline(decision: Decision, labels: Labels) -> str:
    if not decision.calls:
        return {
            "clarify": _("The assistant asked which skill was meant."),
            "error": _("The assistant could not decide."),
        }.get(decision.outcome, _("The assistant chose no skill."))
    sources = [source for call in decision.calls for source in call.sources.values()]
    count = sum(source.origin == "inferred" or source.placeholder for source in sources)
    if count:
        sentence = ngettext(
            "The assistant chose “%(skill)s” and guessed %(count)d detail.",
            "The assistant chose “%(skill)s” and guessed %(count)d details.",
            count,
        )
    else:
        sentence = {
            "ask": _("The assistant chose “%(skill)s” and asked for a detail."),
            "confirm": _("The assistant chose “%(skill)s” and asked the customer to confirm."),
        }.get(decision.outcome, _("The assistant chose “%(skill)s”."))
    return sentence % {"skill": labels.chosen(decision), "count": count}


def _diagnoses(
    exchange: Exchange, then: Catalogue, expected: Sequence[str], labels: Labels
) -> Iterator[str]:
    decision = exchange.decision
    shown, called = {c.name for c in decision.shortlist}, {call.skill for call in decision.calls}
    for name in () if decision.outcome == "error" else (n for n in expected if n not in called):
        if exchange.from_runtime and not shown:
            sentence = _(
                "“%s” should have answered. Whether the model was shown it was not recorded."
            )
        elif name in shown:
            sentence = _(
                "“%s” was shown but not chosen. To fix that, sharpen its description, or give the "
                "chosen skill a “not for” line."
            )
        elif then.way == "tools":
            sentence = _(
                "“%s” was not among the assistant's tools, so it could not be chosen. To fix "
                "that, give the assistant this skill."
            )
        else:
            sentence = _(
                "“%s” was never shown to the model, so it could not be chosen. To fix that, "
                "give it “use when” lines or examples in words like the customer's."
            )
        yield sentence % labels.skill(name)


def _skills(exchange: Exchange, then: Catalogue) -> tuple[list[Seen], list[Seen], list[str]]:
    """Those shown, those that just missed, and any that were called without being offered."""
    decision, live, rows = exchange.decision, live_edition().whole, skills_by_name()
    sent = {tool.name: tool.description for tool in exchange.tools if tool.description}
    called = [call.skill for call in decision.calls]

    def seen(candidate: Candidate) -> Seen:
        name = candidate.name
        held, now = (
            tool_of(each.by_name[name], each.router).description if name in each.by_name else ""
            for each in (then, live)
        )
        wording = sent.get(name, held)
        is_held = bool(held) and wording.split() == held.split()
        version = (
            then.by_name[name].version if is_held else _version_worded(rows.get(name), wording)
        )
        has_changed = bool(wording) and name in rows and wording.split() != now.split()
        return Seen(candidate, name in called, version, wording, rows.get(name), has_changed)

    shown = [seen(candidate) for candidate in decision.shortlist]
    if exchange.from_runtime or all(each.candidate.score is None for each in shown):
        shown.sort(key=lambda each: (not each.is_chosen, -(each.candidate.score or 0)))
    names = {each.candidate.name for each in shown}
    return shown, list(map(seen, decision.missed)), [n for n in called if names and n not in names]


def _version_worded(skill: Skill | None, wording: str) -> str:
    """For an assistant that carries its own copy of some other version."""
    versions = skill.versions.all() if skill and wording else ()
    return next((each.number for each in versions if is_worded_as(wording, each.definition)), "")


def _runner_up(seen: list[Seen]) -> Candidate | None:
    others = (each.candidate for each in seen if not each.is_chosen)
    return next((candidate for candidate in others if candidate.score is not None), None)


def _details(
    values: Any,
    sources: dict[str, Source],
    key: str,
    definition: Definition,
    within: Detail | None = None,
) -> Iterator[Detail]:
    """Matched by position, since masking may have changed a key."""
    pairs = values.items() if isinstance(values, dict) else enumerate(values, 1)
    for at, ((name, value), source) in enumerate(zip(pairs, sources.values(), strict=False)):
        path = f"{within.name} › {name}" if within else str(name)
        label = f"{within.label} › {name}" if within else definition.label_of(path)
        shown = show_value(value)
        detail = Detail(f"{key}-{at}", path, label, shown, source, *_verdict(source), bool(within))
        yield detail
        if source.parts and isinstance(value, dict | list):
            yield from _details(value, source.parts, detail.key, definition, detail)


def _verdict(source: Source) -> tuple[str, str]:
    if source.placeholder:
        return "warn", _("Guessed: it is a placeholder, not a real value")
    if source.origin == "inferred":
        if source.corrected:
            return "warn", _("Out of date: the customer corrected this")
        if source.from_example:
            return "warn", _("Guessed: it is the skill's own example")
        return "warn", _("Guessed: nobody said this")
    tone, words = {
        "stated": ("good", _("The customer said it")),
        "earlier_turn": ("good", _("The customer said it earlier")),
        "assistant": ("", _("Only the assistant said it")),
        "context": ("", _("From the assistant's instructions or a tool's result")),
        "default": ("", _("The skill's default")),
    }[source.origin]
    return tone, _("%s, in other words") % words if source.converted else words


def _why_asked(why: str) -> str:
    return {
        "missing": _("Not given, so the customer is asked"),
        "invalid": _("Not an allowed value, so the customer is asked"),
        "placeholder": _("Not a real value, so the customer is asked"),
        "guessed": _("May not be guessed, so the customer is asked"),
    }[why]


def _made(message: Message, labels: Labels) -> list[tuple[str, str]]:
    return [(labels.skill(call.name), call.arguments) for call in message.tool_calls]


def _pieces(message: Message, index: int, details: list[Detail]) -> list[Piece]:
    spans = [
        (s, detail.key) for detail in details for s in detail.source.spans if s.message == index
    ]
    edges = sorted(
        {0, len(message.content), *(edge for s, _key in spans for edge in (s.start, s.end))}
    )
    return [
        Piece(
            message.content[start:end],
            " ".join(key for s, key in spans if s.start <= start and end <= s.end),
        )
        for start, end in pairwise(edges)
    ]
