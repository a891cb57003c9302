"""Celery tasks. Each takes an id and calls an action."""

from celery import shared_task

from skills_app.actions import deliveries, fixes, ideas, replay, sentences, tuning, wording
from skills_app.actions.accounts import drop_expired_sessions
from skills_app.actions.alerts import raise_alerts
from skills_app.actions.claims import drop_abandoned_cases, invite_workers
from skills_app.actions.execute import execute_run, join_run
from skills_app.actions.jobs import requeue_stalled
from skills_app.actions.privacy import drop_expired
from skills_app.actions.secrets import tell_of_secrets
from skills_app.actions.studies import Conduct, execute_study
from skills_app.models import Study

_STUDIES: dict[str, Conduct] = {
    Study.Kind.IDEAS: ideas.conduct,
    Study.Kind.REPLAY: replay.conduct,
    Study.Kind.REPORTS: fixes.conduct,
    Study.Kind.SENTENCES: sentences.conduct,
    Study.Kind.TUNING: tuning.conduct,
    Study.Kind.WORDING: wording.conduct,
}


@shared_task  # type: ignore[untyped-decorator]
def run_comparison(run_id: int) -> None:
    execute_run(run_id)


@shared_task  # type: ignore[untyped-decorator]
def join_comparison(run_id: int) -> None:
    join_run(run_id)


@shared_task  # type: ignore[untyped-decorator]
def run_study(study_id: int) -> None:
    execute_study(study_id, _STUDIES)


@shared_task  # type: ignore[untyped-decorator]
def deliver(delivery_id: int) -> None:
    deliveries.deliver(delivery_id)


@shared_task  # type: ignore[untyped-decorator]
def resume_jobs() -> None:
    requeue_stalled()
    invite_workers()


@shared_task  # type: ignore[untyped-decorator]
def sweep() -> None:
    tell_of_secrets()
    deliveries.queue_due()
    deliveries.drop_old()
    drop_abandoned_cases()
    drop_expired_sessions()
    drop_expired()


@shared_task  # type: ignore[untyped-decorator]
def watch_health() -> None:
    raise_alerts()
