"""Starting, cancelling and doing a study. Each kind's own module checks who may start it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from time import monotonic
from typing import TypeVar

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from skills_app.actions.guards import audit, lock_catalogue, require
from skills_app.core.record import Record
from skills_app.jobs.jobs import queue, work_on
from skills_app.jobs.wiping import leaving_nothing_erased
from skills_app.models import UNDER_WAY, Change, RunState, Skill, Study, User
from skills_app.queries.access import can_add_cases
from skills_app.queries.studies import ForAssistant, Options, Result, StudyType

# Told how much is done, and of how much. It raises once the study is cancelled.
Progress = Callable[[int, int], None]
Conduct = Callable[[Study, Progress], Record]
Whose = TypeVar("Whose", bound=ForAssistant)

_SAVE_EVERY_SECONDS = 0.5


class _Stopped(Exception):
    pass


@transaction.atomic
def start_study(
    study_type: StudyType[Options, Result],
    options: Options,
    *,
    change: Change | None = None,
    skill: Skill | None = None,
    actor: User,
) -> Study:
    """Queues a study in place of the last on its subject, or returns that one if it is under way.

    The subject is its change and skill or, with neither, whatever its options name. Each
    assistant has its own.
    """
    lock_catalogue()
    given = options.data()
    earlier = study_type.rows().filter(change=change, skill=skill)
    if isinstance(options, ForAssistant):
        earlier = earlier.filter(options__assistant=options.assistant)
    if not (change or skill):
        earlier = earlier.filter(**{f"options__{name}": value for name, value in given.items()})
    if study := earlier.filter(state__in=UNDER_WAY).first():
        return study
    earlier.delete()
    study = queue(
        Study(kind=study_type.kind, change=change, skill=skill, options=given, actor=actor)
    )
    # Nobody asks for that one: it follows a release.
    if study.kind != Study.Kind.REPORTS:
        audit(actor, "start_study", study, after=given)
    return study


def study_seen(
    study_type: StudyType[Whose, Result], pk: int, change: Change, skill: Skill | None = None
) -> tuple[str, Result] | None:
    """Whose study a person was shown, and what it found. None once another has replaced it."""
    study = study_type.rows().filter(pk=pk, change=change, skill=skill).first()
    if study is None or (found := study_type.result_of(study)) is None:
        return None
    return study_type.options_of(study).assistant, found


def cancel_study(study: Study, *, actor: User) -> None:
    require(
        actor == study.actor or can_add_cases(actor), _("Only editors and reviewers can stop this.")
    )
    Study.objects.filter(pk=study.pk, state__in=UNDER_WAY).update(state=RunState.CANCELLED)


def execute_study(pk: int, by_kind: Mapping[str, Conduct]) -> None:
    def work(study: Study, mine: QuerySet[Study]) -> None:
        saved_at = 0.0

        def progress(done: int, total: int) -> None:
            nonlocal saved_at
            if monotonic() - saved_at > _SAVE_EVERY_SECONDS:
                saved_at = monotonic()
                if not mine.update(done=done, total=total):
                    raise _Stopped

        with suppress(_Stopped), leaving_nothing_erased():
            result = by_kind[study.kind](study, progress)
            mine.update(result=result.model_dump_json(), state=RunState.FINISHED)

    work_on(Study, pk, work)
