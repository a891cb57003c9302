"""Queueing a job, and holding its lease while working on it."""

import logging
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import TypeVar
from uuid import uuid4

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from skills_app.core.finding import Finding, ProviderError
from skills_app.jobs.broker import send
from skills_app.jobs.leases import LEASE, renewing
from skills_app.models import UNDER_WAY, EvalRun, RunState, Study

J = TypeVar("J", EvalRun, Study)

# A job that nobody has claimed by then is announced again.
_RESEND_AFTER = timedelta(seconds=10)
_TASKS = {EvalRun: "run_comparison", Study: "run_study"}
logger = logging.getLogger(__name__)


def queue(job: J) -> J:
    job.lease_ends = timezone.now() + _RESEND_AFTER
    job.save()
    transaction.on_commit(partial(send, _TASKS[type(job)], job.pk))
    return job


def work_on(kind: type[J], pk: int, work: Callable[[J, QuerySet[J]], None]) -> None:
    """Claim a queued job, do its `work`, and record any failure. Safe to call twice.

    `work` writes through the query that it is given. That is empty once the job is cancelled or
    given to another worker, which voids every later write.
    """
    lease = uuid4()
    queued = kind.objects.filter(pk=pk, state=RunState.QUEUED)
    if not queued.update(state=RunState.RUNNING, lease=lease, lease_ends=timezone.now() + LEASE):
        return
    mine = kind.objects.filter(pk=pk, state=RunState.RUNNING, lease=lease)
    try:
        with renewing(lambda until: mine.update(lease_ends=until)):
            work(kind.objects.get(pk=pk), mine)
    except ProviderError as error:
        mine.update(state=RunState.FAILED, failure=error.finding)
    except (InterfaceError, OperationalError):
        logger.exception("%s %s lost the database, and will be resumed", kind.__name__, pk)
        return
    except Exception:
        logger.exception("%s %s failed", kind.__name__, pk)
        mine.update(state=RunState.FAILED, failure=Finding.of("run_crashed"))
    for state, failure in kind.objects.filter(pk=pk).values_list("state", "failure"):
        fields = {"kind": kind.__name__, "id": pk, "state": state}
        logger.info("job", extra={"fields": fields | {"failure": failure and failure.code}})


def requeue_stalled() -> None:
    """Queue again each job whose message was lost or whose worker died."""
    now = timezone.now()
    for kind in (EvalRun, Study):
        stalled = kind.objects.filter(state__in=UNDER_WAY, lease_ends__lt=now)
        for pk in stalled.values_list("pk", flat=True):
            # Conditional, because the worker may renew its lease between the two queries.
            row = stalled.filter(pk=pk)
            if row.update(state=RunState.QUEUED, lease=None, lease_ends=now + _RESEND_AFTER):
                send(_TASKS[kind], pk)
