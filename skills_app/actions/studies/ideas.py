"""Gathering test ideas for a skill, and accepting them as cases."""

from collections.abc import Iterable
from contextlib import suppress

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.changes.cases import CaseExists, add_case, require_case_author
from skills_app.actions.guards import Refused
from skills_app.actions.studies.studies import Progress, start_study
from skills_app.analysis.ideas.gather import gather_ideas
from skills_app.analysis.ideas.idea import Ideas
from skills_app.core.case import Case
from skills_app.core.finding import Finding, ProviderError
from skills_app.models import EvalCase, Skill, Study, User
from skills_app.queries.ideas import Setting, setting_of
from skills_app.queries.studies import IDEAS, ForAssistant
from skills_app.routers.routers import concurrency_for, routers_for_cases


def require_setting(skill: Skill, assistant: str) -> Setting:
    if (setting := setting_of(skill, assistant)) is None:
        raise Refused("absent", _("No assistant has this skill, live or in an open change."))
    return setting


def ask_for_ideas(skill: Skill, assistant: str, *, actor: User) -> Study:
    require_case_author(actor)
    require_setting(skill, assistant)
    return start_study(IDEAS, ForAssistant(assistant=assistant), skill=skill, actor=actor)


def conduct(study: Study, progress: Progress) -> Ideas:
    assert study.skill
    setting = setting_of(study.skill, IDEAS.options_of(study).assistant)
    if setting is None:
        raise ProviderError(Finding.of("study_skill_gone"))
    catalogue = setting.catalogue
    [router] = routers_for_cases(catalogue)
    typed = EvalCase.objects.filter(retired=False, from_conversation=False)
    return gather_ideas(
        router,
        study.skill.name,
        # Anyone may read an idea once it is accepted, so none is made from a customer's words.
        [case for case in typed.values_list("case", flat=True) if case.applies_to(catalogue)],
        sample=study.pk,
        concurrency=concurrency_for(catalogue),
        progress=progress,
    )


@transaction.atomic
def accept_ideas(cases: Iterable[Case], setting: Setting, *, actor: User) -> int:
    """Adds ideas as cases and counts them, passing over any that somebody else has added."""
    require_case_author(actor)
    added = 0
    for case in cases:
        with suppress(CaseExists):
            add_case(setting.scoped(case), generated=True, actor=actor)
            added += 1
    return added
