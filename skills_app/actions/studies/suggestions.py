"""Suggesting wording for a skill within a change, and accepting it into the draft."""

from itertools import count

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.changes.drafts import save_draft
from skills_app.actions.guards import Refused, audit, lock_for_editing
from skills_app.actions.studies.studies import Progress, start_study
from skills_app.analysis.suggestions.split import split_cases
from skills_app.analysis.suggestions.suggest import Suggestion, choose_wording, report_on
from skills_app.analysis.suggestions.tryout import Bench
from skills_app.core.finding import Finding, ProviderError
from skills_app.models import Change, EvalCase, Skill, Study, User
from skills_app.queries.proposal import Proposal
from skills_app.queries.suggestions import wording_study
from skills_app.routers.routers import concurrency_for, embedder_for, routers_for_cases

# The number of steps is not known beforehand. After this many, the bar is half full.
_HALF_WAY = 100


@transaction.atomic
def suggest_wording(change: Change, skill: Skill, *, actor: User) -> Study:
    lock_for_editing(change, actor)
    if skill.name not in Proposal(change).candidate.by_name:
        raise Refused("absent", _("This skill would not be live after this change."))
    return start_study(Study.Kind.WORDING, change=change, skill=skill, actor=actor)


def conduct(study: Study, progress: Progress) -> Suggestion:
    assert study.change and study.skill
    proposal, steps = Proposal(study.change), count(1)
    catalogue = proposal.candidate
    if study.skill.name not in catalogue.by_name:
        raise ProviderError(Finding.of("study_skill_gone"))

    def tick() -> None:
        done = next(steps)
        progress(done, done + _HALF_WAY)

    bench = Bench(
        catalogue,
        study.skill.name,
        lambda each: routers_for_cases(each)[0],
        embedder_for(catalogue),
        concurrency_for(catalogue),
        tick,
    )
    generated = EvalCase.objects.filter(generated=True).values_list("message", flat=True)
    split = split_cases(proposal.cases().values(), catalogue, list(generated))
    return report_on(bench, choose_wording(bench, split.choosing), split.kept_aside)


@transaction.atomic
def accept_wording(change: Change, skill: Skill, *, seen: int, actor: User) -> None:
    """`seen` is the id of the study that the page showed."""
    lock_for_editing(change, actor)
    study, suggestion = wording_study(change, skill)
    if not (study and study.pk == seen and suggestion and suggestion.wording):
        raise Refused("replaced", _("That suggestion has been replaced. Look at the new one."))
    now = Proposal(change).candidate.by_name.get(skill.name)
    if now and now.definition.digest == suggestion.definition.digest:
        return
    if now is None or now.definition.digest != suggestion.base.digest:
        raise Refused("edited", _("Nothing was changed, so that the newer edit is kept."))
    save_draft(change, skill, suggestion.definition, loaded=suggestion.base.digest, actor=actor)
    audit(actor, "accept_wording", skill, after={"change": change.pk, "model": suggestion.model})
