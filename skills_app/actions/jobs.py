"""Queueing a job, and holding its lease while working on it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from threading import Event, Thread
from typing import Any, TypeVar
from uuid import uuid4

from celery import current_app
from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from skills_app.core.finding import Finding, ProviderError
from skills_app.models import UNDER_WAY, EvalRun, RunState, Study

J = TypeVar("J", EvalRun, Study)

_LEASE = timedelta(seconds=30)
_TASKS = {EvalRun: "skills_app.tasks.run_comparison", Study: "skills_app.tasks.run_study"}
logger = logging.getLogger(__name__)


def queue(job: J) -> J:
    job.lease_ends = timezone.now() + _LEASE
    job.save()
    # Robust, because the sweep sends the message again if the broker is down now.
    transaction.on_commit(partial(_send, type(job), job.pk), robust=True)
    return job


def work_on(kind: type[J], pk: int, work: Callable[[J, QuerySet[J]], None]) -> None:
    """Safe to call twice, since only whoever claims the lease works.

    `work` writes through the query that it is given. That is empty once the job is cancelled or
    given to another worker, which voids every later write.
    """
    lease = uuid4()
    queued = kind.objects.filter(pk=pk, state=RunState.QUEUED)
    if not queued.update(state=RunState.RUNNING, lease=lease, lease_ends=timezone.now() + _LEASE):
        return
    mine = kind.objects.filter(pk=pk, state=RunState.RUNNING, lease=lease)
    try:
        with _renewing(mine):
            work(kind.objects.get(pk=pk), mine)
    except ProviderError as error:
        mine.update(state=RunState.FAILED, failure=error.finding)
    except Exception:
        logger.exception("%s %s failed", kind.__name__, pk)
        mine.update(state=RunState.FAILED, failure=Finding.of("run_crashed"))


def requeue_stalled() -> None:
    """Queue again each job whose message was lost or whose worker died."""
    now = timezone.now()
    for kind in (EvalRun, Study):
        stalled = kind.objects.filter(state__in=UNDER_WAY, lease_ends__lt=now)
        for pk in stalled.values_list("pk", flat=True):
            # Conditional, because the worker may renew its lease between the two queries.
            row = stalled.filter(pk=pk)
            if row.update(state=RunState.QUEUED, lease=None, lease_ends=now + _LEASE):
                _send(kind, pk)


def _send(kind: type[EvalRun | Study], pk: int) -> None:
    current_app.send_task(_TASKS[kind], args=[pk])


@contextmanager
def _renewing(mine: QuerySet[Any]) -> Iterator[None]:
    """From a thread of its own, because one slow reply or download can outlast the lease."""
    finished = Event()

    def renew() -> None:
        while not finished.wait(_LEASE.total_seconds() / 3):
            try:
                mine.update(lease_ends=timezone.now() + _LEASE)
            except DatabaseError:
                logger.exception("A lease could not be renewed")
            finally:
                connection.close()

    Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
