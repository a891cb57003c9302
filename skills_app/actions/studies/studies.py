"""Starting, cancelling and doing a study. Each kind's own module checks who may start it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from time import monotonic
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from skills_app.actions.guards import audit, lock_catalogue, require
from skills_app.core.record import Record
from skills_app.jobs.jobs import queue, work_on
from skills_app.jobs.wiping import leaving_nothing_erased
from skills_app.models import UNDER_WAY, Change, RunState, Skill, Study, User
from skills_app.queries.access import can_add_cases

# Told how much is done, and of how much. It raises once the study is cancelled.
Progress = Callable[[int, int], None]
Conduct = Callable[[Study, Progress], Record]

_SAVE_EVERY_SECONDS = 0.5


class _Stopped(Exception):
    pass


@transaction.atomic
def start_study(
    kind: Study.Kind,
    *,
    change: Change | None = None,
    skill: Skill | None = None,
    subject: str = "",
    options: dict[str, Any] | None = None,
    actor: User,
) -> Study:
    """It replaces the last such study, unless that is still under way."""
    lock_catalogue()
    earlier = Study.objects.filter(kind=kind, change=change, skill=skill, subject=subject)
    if study := earlier.filter(state__in=UNDER_WAY).first():
        return study
    earlier.delete()
    study = queue(
        Study(
            kind=kind,
            change=change,
            skill=skill,
            subject=subject,
            options=options or {},
            actor=actor,
        )
    )
    # Nobody asks for that one: it follows a release.
    if kind != Study.Kind.REPORTS:
        audit(actor, "start_study", study, after=study.options)
    return study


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
