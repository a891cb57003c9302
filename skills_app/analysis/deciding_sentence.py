"""Which sentence decided a choice: each is left out in turn, and the message routed again."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import regex

from skills_app.analysis.evaluation.summary import destination
from skills_app.core.catalogue import Catalogue
from skills_app.core.decision import Decision
from skills_app.core.finding import ProviderError
from skills_app.core.record import Record
from skills_app.core.routing.router import asks_own_model
from skills_app.core.skill import Definition

MOST_SENTENCES = 30
_BREAK = regex.compile(r"(?<=[.!?])\s+(?!\p{Ll})|(?<=[。！？；])|\n+")

Part = Literal[
    "summary", "use_when", "not_for", "plain_description", "examples", "negative_examples"
]


class Omission(Record):
    skill: str
    part: Part
    sentence: str
    # Without the sentence: where the message goes, and how far this skill's score moves.
    goes_to: str
    shift: float


class Omissions(Record):
    # With nothing left out.
    goes_to: str
    skills: tuple[str, ...] = ()
    tried: tuple[Omission, ...] = ()
    is_partial: bool = False


def leave_each_out(
    catalogue: Catalogue,
    expected: Sequence[str],
    route: Callable[[Catalogue], Decision],
    progress: Callable[[int, int], None],
) -> Omissions:
    """Routes without each sentence of the chosen skill, and of those expected or the runner-up.

    Only sentences that the assistant reads are tried.
    """
    catalogue = catalogue.replace(skills=catalogue.as_read)

    def decide(each: Catalogue) -> Decision:
        decision = route(each)
        if decision.error:
            raise ProviderError(decision.error)
        return decision

    whole = decide(catalogue)
    others = [name for name in expected if name != whole.skill]
    if not others:
        # An assistant's own model ranks nothing, so the built-in router names the runner-up.
        built_in = catalogue.replace(router=catalogue.router.replace(model=""))
        ranked = decide(built_in) if asks_own_model(catalogue) else whole
        others = [each.name for each in ranked.shortlist if each.name != whole.skill][:1]
    names = [name for name in (whole.skill, *others) if name and name in catalogue.by_name]
    each_skill = {name: list(_omissions(catalogue, name)) for name in names}
    edits = [(name, *edit) for name in names for edit in each_skill[name][:MOST_SENTENCES]]
    tried = []
    for done, (name, part, sentence, definition) in enumerate(edits):
        progress(done, len(edits))
        skills = (
            s.replace(definition=definition) if s.name == name else s for s in catalogue.skills
        )
        decision = decide(catalogue.replace(skills=tuple(skills)))
        before, after = _score(whole, name), _score(decision, name)
        shift = 0 if before is None or after is None else after - before
        tried.append(
            Omission(
                skill=name, part=part, sentence=sentence, goes_to=destination(decision), shift=shift
            )
        )
    return Omissions(
        goes_to=destination(whole),
        skills=tuple(names),
        tried=tuple(tried),
        is_partial=any(len(each) > MOST_SENTENCES for each in each_skill.values()),
    )


def split_sentences(text: str) -> list[str]:
    return [each.strip() for each in _BREAK.split(text) if each.strip()]


def _omissions(catalogue: Catalogue, name: str) -> Iterator[tuple[Part, str, Definition]]:
    """A model may be sent the plainer description. Then only a shortlist reads the normal one."""
    definition, router = catalogue.by_name[name].definition, catalogue.router
    plain = definition.plain_description if router.model and router.plain_descriptions else ""
    for sentence in split_sentences(plain):
        # Never emptied, or the normal description would take its place.
        rest = plain.replace(sentence, "", 1).strip() or " "
        yield "plain_description", sentence, definition.replace(plain_description=rest)
    if catalogue.way == "route" or not plain:
        yield from _without_each(definition)


def _without_each(definition: Definition) -> Iterator[tuple[Part, str, Definition]]:
    wording = definition.wording
    for sentence in split_sentences(wording.summary):
        rest = wording.replace(summary=wording.summary.replace(sentence, "", 1).strip())
        yield "summary", sentence, definition.replace(wording=rest)
    for text in wording.use_when:
        rest = wording.replace(use_when=tuple(e for e in wording.use_when if e != text))
        yield "use_when", text, definition.replace(wording=rest)
    for line in wording.not_for:
        rest = wording.replace(not_for=tuple(e for e in wording.not_for if e != line))
        yield "not_for", line.text, definition.replace(wording=rest)
    parts: tuple[Part, ...] = ("examples", "negative_examples")
    for part in parts:
        for example in (examples := getattr(definition, part)):
            kept = tuple(each for each in examples if each != example)
            yield part, example.user, definition.replace(**{part: kept})


def _score(decision: Decision, name: str) -> float | None:
    return next((c.score for c in (*decision.shortlist, *decision.missed) if c.name == name), None)
