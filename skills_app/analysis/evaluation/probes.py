"""A neighbour without test messages is tested with its own examples and "use when" lines."""

from collections.abc import Iterable

from skills_app.analysis.evaluation.descriptions import Widening
from skills_app.analysis.evaluation.edit import Edit
from skills_app.analysis.evaluation.result import CaseResult
from skills_app.analysis.evaluation.scoring import score
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Call
from skills_app.core.finding import Finding
from skills_app.core.routing.grams import GramSpace
from skills_app.core.routing.router import Router
from skills_app.core.routing.similarity import LONGEST_READ, indexed_texts
from skills_app.core.skill import Skill
from skills_app.core.text import gist

# Each may cost two calls to a model, so of a large catalogue only the nearest are tried.
MOST_PROBES = 100


def probes_for(a: Catalogue, b: Catalogue, cases: Iterable[Case]) -> list[Case]:
    """Messages that belong to untouched skills which no case expects."""
    touched = Edit(a, b).touched
    before, after = (
        indexed_texts(each.replace(skills=tuple(s for s in each.as_read if s.name in touched)))
        for each in (a, b)
    )
    if before == after or not after:
        return []
    cases = list(cases)
    left_out = touched | {name for case in cases for name in case.skills}
    # What a test message expects overrules what a skill claims.
    seen = {gist(case.message) for case in cases}
    probes = []
    for name in sorted(b.by_name.keys() - left_out):
        for text in _claims(b.by_name[name]):
            if text.strip() and gist(text) not in seen:
                seen.add(gist(text))
                probes.append(Case(conversation=Conversation.of(text), skills=(name,), probe=True))
    return _nearest(probes, b, sorted(after - before or after))


def judge_probe(result: CaseResult, edit: Edit, b: Router) -> CaseResult:
    """Whether the change takes the probe from its skill."""
    if not (result.a.skill_right or result.live_is_down) or result.b.failed:
        return result
    decision, [owner] = result.b.decision, result.case.skills
    if not b.chat and result.b.skill_right and edit.reworded:
        # The built-in router may have read this very text as its skill's, and so cannot lose it.
        widening = Widening(edit, edit.reworded, {owner: [result.case.message]}, b.embedder)
        if taker := widening.claimant(owner):
            rule = Finding.of("rule_claims_probe", skill=edit.b.by_name[taker].label)
            claimed = decision.replace(
                outcome="call", calls=(Call(skill=taker),), questions=(), rules=(rule,)
            )
            return result.replace(b=score(result.case, claimed), taken=True)
    is_taken = any(call.skill in edit.touched for call in decision.calls)
    return result.replace(taken=is_taken and not result.near_tie)


def _claims(skill: Skill) -> list[str]:
    definition = skill.definition
    return [*(example.user for example in definition.examples), *definition.wording.use_when]


def _nearest(probes: list[Case], catalogue: Catalogue, new_texts: list[str]) -> list[Case]:
    """A probe is near if it, or its skill's description, is spelt like one of the new texts."""
    if len(probes) <= MOST_PROBES:
        return probes
    messages = [probe.message[:LONGEST_READ] for probe in probes]
    names = sorted({probe.skills[0] for probe in probes})
    descriptions = [catalogue.by_name[name].definition.description for name in names]
    space = GramSpace([*messages, *descriptions], new_texts)
    new = space.vectors(new_texts).T
    own, of_skills = (
        (space.vectors(texts) @ new).max(axis=1).toarray().ravel().tolist()
        for texts in (messages, descriptions)
    )
    of_skill = dict(zip(names, of_skills, strict=True))
    order = sorted(range(len(probes)), key=lambda at: -own[at] - of_skill[probes[at].skills[0]])
    return [probes[at] for at in sorted(order[:MOST_PROBES])]
