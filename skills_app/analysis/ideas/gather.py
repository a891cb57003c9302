"""Paraphrases and near misses for one skill: by the chat model, or with none by rule."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import cycle, islice, zip_longest
from typing import Any

from skills_app.analysis.evaluation.comparison import evaluate
from skills_app.analysis.evaluation.scoring import example_gists
from skills_app.analysis.evaluation.summary import destination
from skills_app.analysis.ideas.idea import LONGEST_IDEA, Idea, Ideas, seeds_of
from skills_app.analysis.ideas.paraphrases import paraphrases, sentence
from skills_app.analysis.masking import stand_ins
from skills_app.analysis.suggestions.asking import ask, objects, one_line
from skills_app.core.case import Case
from skills_app.core.conversation import Conversation
from skills_app.core.origins.parameter import listed
from skills_app.core.routing.router import Router
from skills_app.core.routing.shortlist import Ranking
from skills_app.core.skill import NO_SKILL, Skill
from skills_app.core.text import gist, has_chinese

_OF_A_KIND = 6
_NEIGHBOURS = 3
_SEEDS = 20
_LONGEST_SHOWN = 1000

INSTRUCTIONS = (
    "An assistant picks a skill for each customer's message. Write test messages for one skill, as "
    f"real customers would, in the language of its known messages. Write {_OF_A_KIND} paraphrases: "
    "requests for this skill, in words and tones unlike the known ones. Write "
    f"{_OF_A_KIND} near misses: messages that sound like it, but belong to one of its neighbours "
    "or to no skill. Include no real person's details. The form is: "
    '{"paraphrases": [messages], "near_misses": [{"message": a message, "belongs_to": a '
    'neighbour\'s name or "none"}]}'
)


def gather_ideas(
    router: Router,
    name: str,
    cases: Sequence[Case],
    *,
    sample: int = 0,
    concurrency: int = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Ideas:
    """Paraphrases and near misses for a skill. A new `sample` gets past the cache of replies."""
    catalogue = router.catalogue
    skill = catalogue.by_name[name]
    # Every example is known, read or not, since another assistant may be told its answer.
    known = example_gists(catalogue.replace(way="route")) | {gist(case.message) for case in cases}
    own = [seed.message for seed in seeds_of(skill, cases)][:_SEEDS]
    # An assistant's own model gives no scores, so the built-in router says which skills are near.
    scorer = Router(catalogue.replace(router=catalogue.router.replace(model="")), router.embedder)
    neighbours = _neighbours(scorer, skill, own)
    if router.chat:
        data = {
            "skill": {"name": name, "description": skill.definition.description[:_LONGEST_SHOWN]},
            "known_messages": own,
            "neighbours": {n.name: n.definition.description[:_LONGEST_SHOWN] for n in neighbours},
        }
        names = [*(each.name for each in neighbours), NO_SKILL]
        ideas = ask(router, INSTRUCTIONS, data, lambda a: _read(a, name, names, known), sample)
    else:
        reworded = (Idea(kind="paraphrase", message=m, expected=name) for m in _reworded(own))
        near = _near_misses(router, skill, own, neighbours, cases)
        ideas = _new(reworded, known) + _new(near, known)
    with closing(evaluate(router, [idea.case() for idea in ideas], concurrency)) as finishing:
        for done, (at, arm) in enumerate(finishing, 1):
            progress(done, len(ideas))
            if not arm.decision.error:
                ideas[at] = ideas[at].replace(went_to=destination(arm.decision))
    nearest = neighbours[0].name if neighbours else ""
    theirs = [case.message for case in cases if case.skills == (nearest,)]
    contested = (
        message
        for message, ranking in zip(theirs, _rank(scorer, theirs), strict=True)
        if name in list(_scores(ranking))[:2]
    )
    return Ideas(
        model=catalogue.router.model,
        ideas=tuple(ideas),
        neighbour=nearest,
        contested=tuple(contested),
    )


def _neighbours(router: Router, skill: Skill, own: list[str]) -> list[Skill]:
    """The skills that score best on this one's own messages and wording."""
    wording, totals = skill.definition.wording, defaultdict[str, float](float)
    for ranking in _rank(router, [wording.summary, *wording.use_when, *own]):
        for name, score in _scores(ranking).items():
            # Squared, so that one real rival counts for more than a skill that is always fifth.
            totals[name] += score**2
    names = sorted(totals.keys() - {skill.name}, key=lambda name: (-totals[name], name))
    return [router.catalogue.by_name[name] for name in names[:_NEIGHBOURS] if totals[name] > 0]


def _near_misses(
    router: Router, skill: Skill, own: list[str], neighbours: list[Skill], cases: Sequence[Case]
) -> Iterator[Idea]:
    """No rule can invent a meaning, so each is made from a message whose label is known."""
    sources = []
    briefest = sorted(own, key=len)
    for at, neighbour in enumerate(neighbours):
        theirs = [seed.message for seed in seeds_of(neighbour, cases)][:_SEEDS]
        closeness = [_scores(ranking).get(skill.name, 0) for ranking in _rank(router, theirs)]
        closest = sorted(theirs, key=lambda message: -closeness[theirs.index(message)])
        forms = _in_turn([_reworded(closest), _after_settled(briefest[at:] or own, closest)])
        sources.append((neighbour.name, forms))
    for each in skill.definition.negative_examples:
        if each.instead in router.catalogue.by_name.keys() - {skill.name} and each.user.strip():
            sources.append((each.instead, _reworded([stand_ins(each.user.strip())])))
    labelled = [[(name, m) for m in islice(messages, _SEEDS)] for name, messages in sources]
    for turn in zip_longest(*labelled):
        for name, message in filter(None, turn):
            yield Idea(kind="near_miss", message=message, expected=name)


def _after_settled(own: list[str], theirs: list[str]) -> Iterator[str]:
    """This skill's words, in a message that asks for something else."""
    for mine, other in zip(cycle(own), theirs):
        if has_chinese(mine) and has_chinese(other):
            yield f"之前问的“{mine}”已经解决了。{sentence(other)}"
        elif not has_chinese(mine + other):
            yield f"I asked “{mine}” before, and that's sorted. {sentence(other)}"


def _reworded(messages: list[str]) -> Iterator[str]:
    return _in_turn(map(paraphrases, messages))


def _in_turn(sources: Iterable[Iterable[str]]) -> Iterator[str]:
    return (message for turn in zip_longest(*sources) for message in turn if message)


def _read(answer: dict[str, Any], name: str, labels: list[str], known: set[str]) -> list[Idea]:
    def fit(value: Any) -> str:
        return stand_ins(one_line(value, LONGEST_IDEA))

    reworded = (
        Idea(kind="paraphrase", message=fit(each), expected=name)
        for each in listed(answer.get("paraphrases"))
    )
    near = (
        Idea(kind="near_miss", message=fit(each.get("message")), expected=each["belongs_to"])
        for each in objects(answer.get("near_misses"))
        if each.get("belongs_to") in labels
    )
    return _new(reworded, known) + _new(near, known)


def _new(ideas: Iterable[Idea], known: set[str]) -> list[Idea]:
    """The first few that are not `known`, which they then join."""
    found: list[Idea] = []
    for idea in ideas:
        if idea.message and gist(idea.message) not in known and len(found) < _OF_A_KIND:
            known.add(gist(idea.message))
            found.append(idea)
    return found


def _rank(router: Router, messages: Sequence[str]) -> list[Ranking]:
    return router.rank([Conversation.of(message) for message in messages]) if messages else []


def _scores(ranking: Ranking) -> dict[str, float]:
    """Best first."""
    seen = sorted((*ranking.shortlist, *ranking.missed), key=lambda each: -(each.score or 0))
    return {each.name: each.score or 0 for each in seen if each.score}
