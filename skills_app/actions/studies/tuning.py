"""Tuning a change's router settings, and taking what was found into the change."""

from typing import TypeVar

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.changes.assistants import set_router
from skills_app.actions.guards import Refused, lock_for_editing, lock_open, require
from skills_app.actions.runs.runs import require_comparer
from skills_app.actions.studies.studies import Progress, Whose, start_study, study_seen
from skills_app.analysis.tuning.cases import Basis, telling
from skills_app.analysis.tuning.contest import Contest, Side, differ, hold_contest
from skills_app.analysis.tuning.settings import SettingsSuggestion, suggest
from skills_app.i18n import say
from skills_app.models import Change, Study, User
from skills_app.queries.access import is_admin
from skills_app.queries.proposal import Proposal
from skills_app.queries.studies import (
    CONTEST,
    TUNING,
    ContestOptions,
    ForAssistant,
    StudyType,
    generated_messages,
)
from skills_app.queries.tuning import Tunable
from skills_app.routers.routers import concurrency_for, entrant_for, routers_for_cases

Found = TypeVar("Found", SettingsSuggestion, Contest)


@transaction.atomic
def start_tuning(change: Change, assistant: str, *, actor: User) -> Study:
    require_comparer(change, actor)
    lock_open(change)
    if obstacle := Tunable(Proposal(change), assistant).obstacle:
        raise Refused(obstacle.code.removeprefix("tuning_"), say(obstacle))
    return start_study(TUNING, ForAssistant(assistant=assistant), change=change, actor=actor)


@transaction.atomic
def start_contest(
    change: Change, assistant: str, a: Side, b: Side, *, afresh: bool, actor: User
) -> Study:
    """Queues a run of every case under each of two models or wordings."""
    require_comparer(change, actor)
    lock_open(change)
    tunable = Tunable(Proposal(change), assistant)
    catalogue, offered = tunable.catalogue, tunable.choosers_for(actor).values()
    if catalogue.way == "tools" and not (a.model and b.model):
        raise Refused(
            "no_model", _("This assistant's own model chooses, so each side needs a model.")
        )
    require(
        is_admin(actor) or (a.chooser in offered and b.chooser in offered),
        _("Only an admin can choose a model or a server that live does not use."),
    )
    if not telling(catalogue, tunable.cases):
        raise Refused("no_cases", _("There are no test messages to compare with. Add some first."))
    if not differ(a, b, catalogue):
        raise Refused(
            "same",
            _(
                "These two would do just the same. The wording makes a difference only to a chat "
                "model, and only once a skill has a plainer description."
            ),
        )
    options = ContestOptions(assistant=assistant, sides=(a, b), afresh=afresh)
    return start_study(CONTEST, options, change=change, actor=actor)


@transaction.atomic
def take_suggestion(change: Change, *, seen: int, actor: User) -> None:
    """Puts the suggested settings into the change. `seen` is the id of the study shown."""
    lock_for_editing(change, actor)
    assistant, found = _result_seen(change, TUNING, seen)
    set_router(change, assistant, found.edits, actor=actor)


@transaction.atomic
def take_side(change: Change, *, seen: int, second: bool, actor: User) -> None:
    lock_for_editing(change, actor)
    assistant, found = _result_seen(change, CONTEST, seen)
    set_router(change, assistant, found.showings[second].side.edits(), actor=actor)


def conduct(study: Study, progress: Progress) -> SettingsSuggestion | Contest:
    assert study.change
    is_tuning = TUNING.includes(study)
    whose = TUNING.options_of(study) if is_tuning else CONTEST.options_of(study)
    tunable = Tunable(Proposal(study.change), whose.assistant)
    catalogue, cases = tunable.catalogue, tunable.cases
    if is_tuning:
        at_once = concurrency_for(catalogue)
        return suggest(catalogue, cases, routers_for_cases, progress, at_once, generated_messages())
    options = CONTEST.options_of(study)
    arms = [side.applied_to(catalogue) for side in options.sides]
    return hold_contest(
        Basis.of(catalogue, cases),
        [entrant_for(arm, afresh=options.afresh) for arm in arms],
        telling(catalogue, cases),
        progress,
        concurrency_for(*arms),
    )


def _result_seen(
    change: Change, study_type: StudyType[Whose, Found], seen: int
) -> tuple[str, Found]:
    shown = study_seen(study_type, seen, change)
    if shown is None or Tunable(Proposal(change), shown[0]).is_stale(shown[1]):
        raise Refused("stale", _("That result is out of date, so nothing was changed. Look again."))
    return shown
