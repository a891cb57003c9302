"""Adding one process's requests to the totals."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db import transaction
from django.db.models import F

from skills_app.models.counts import RequestCount


class RequestKind(NamedTuple):
    route: str
    method: str
    status: int
    within_ms: int


class Answered(NamedTuple):
    requests: int
    seconds: float


@transaction.atomic
def add_request_counts(counts: Mapping[RequestKind, Answered]) -> None:
    # In one order, so that two processes cannot each wait for a row that the other holds.
    for kind, answered in sorted(counts.items()):
        row, _created = RequestCount.objects.get_or_create(**kind._asdict())
        RequestCount.objects.filter(pk=row.pk).update(
            requests=F("requests") + answered.requests, seconds=F("seconds") + answered.seconds
        )
