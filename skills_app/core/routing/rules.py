"""Step three of routing: what becomes of several calls, and of an unsure one."""

from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Call, Decision
from skills_app.core.finding import Finding
from skills_app.core.origins.fill import fill_arguments

_OPTIONS_OFFERED = 3


def order_calls(decision: Decision, catalogue: Catalogue) -> Decision:
    """Highest priority first. Of two skills that exclude each other, the first stays."""
    if len(decision.calls) < 2:
        return decision
    skills, rules = catalogue.by_name, list(decision.rules)
    ordered = sorted(decision.calls, key=lambda call: -skills[call.skill].definition.priority)
    if ordered != list(decision.calls):
        rules.append(Finding.of("rule_priority", skill=skills[ordered[0].skill].label))
    kept: list[Call] = []
    for call in ordered:
        mine = skills[call.skill]
        rivals = [
            other
            for other in (skills[each.skill] for each in kept)
            if other.name in mine.definition.exclusive_with
            or mine.name in other.definition.exclusive_with
        ]
        if rivals:
            rules.append(Finding.of("rule_exclusive", kept=rivals[0].label, dropped=mine.label))
        elif call not in kept:
            kept.append(call)
    return decision.replace(calls=tuple(kept), rules=tuple(rules))


def weigh_confidence(decision: Decision, catalogue: Catalogue, thread: Conversation) -> Decision:
    """An unsure model gives way to a strong similarity score, or else the user is asked."""
    settings, confidence = catalogue.router, decision.confidence
    if not decision.calls or confidence is None or confidence >= settings.min_confidence:
        return decision
    best = decision.shortlist[0]
    if (best.score or 0) >= settings.strong_score:
        skill = catalogue.by_name[best.name]
        agreeing = tuple(call for call in decision.calls if call.skill == best.name)
        rule = Finding.of("rule_strong_score", skill=skill.label)
        calls = agreeing or (
            Call(skill=best.name, arguments=fill_arguments(skill.definition, thread)),
        )
        return decision.replace(calls=calls, rules=(*decision.rules, rule))
    names = [*(call.skill for call in decision.calls), *(c.name for c in decision.shortlist)]
    return decision.replace(
        outcome="clarify",
        calls=(),
        options=tuple(dict.fromkeys(names))[:_OPTIONS_OFFERED],
        rules=(*decision.rules, Finding.of("rule_unsure")),
    )
