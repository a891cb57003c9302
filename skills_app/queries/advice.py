"""Advice on the wording of a skill that is being edited."""

from datetime import timedelta
from functools import partial

from django.utils import timezone

from skills_app.analysis.advice import advise
from skills_app.analysis.advice.removed import removed_word_advice
from skills_app.core.finding import Finding
from skills_app.core.skill import Skill
from skills_app.queries.health import traffic
from skills_app.queries.proposal import Proposal

_RECENT, _MOST_READ = timedelta(days=30), 200


def advice_for(proposal: Proposal, edited: Skill) -> list[Finding]:
    found = list(advise(edited, proposal.candidate.by_name))
    if live := proposal.live.by_name.get(edited.name):
        recent = partial(_recently_said, edited.name)
        found += removed_word_advice(live.definition, edited.definition, recent)
    return found


def _recently_said(name: str) -> list[str]:
    newest = traffic(timezone.now() - _RECENT).filter(skill=name).order_by("-time")[:_MOST_READ]
    return [each.conversation.latest for each in newest.values_list("exchange", flat=True)]
