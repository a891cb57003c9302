"""Daily sums stay equal to the traces that are stored."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from random import Random

import pytest
from django.db import connections
from django.utils import timezone

from skills_app.actions.traffic.erasure import erase_user
from skills_app.actions.traffic.intake import record_sequels, record_traces
from skills_app.actions.traffic.privacy import drop_expired
from skills_app.models import Console, Trace
from skills_app.models.traces import Tally
from skills_app.queries.health import Traffic
from skills_app.queries.tallies import day_at
from skills_app.wire.traces import SentTrace, Sequel
from tests.support.cast import admin, shop  # noqa: F401

NOW = timezone.now()


def trace(key, random):
    return SentTrace(
        id=key,
        messages=[{"role": "user", "content": "Hi\0"}],
        calls=[{"skill": random.choice("abc")}] * random.randint(0, 1),
        time=NOW - timedelta(hours=random.uniform(0, 120)),
        user_id=f"u{random.randrange(5)}",
        release=random.choice([None, 1]),
        run_ms=random.choice([None, 10, 250]),
    )


def assert_sums_match(since):
    rows = list(Trace.objects.filter(time__gte=since))
    by_day = Traffic(since).by_day()
    assert by_day.keys() == {day_at(row.time) for row in rows}
    for day, figures in by_day.items():
        own = [row for row in rows if day_at(row.time) == day]
        timed = [row.run_ms for row in own if row.run_ms is not None]
        assert figures.turns == len(own)
        assert figures.rates["succeeded"].count == sum(row.succeeded is True for row in own)
        assert figures.mean_ms == (pytest.approx(sum(timed) / len(timed)) if timed else None)
    unnamed = [row.skill for row in rows if row.release_number is None]
    assert Traffic(since, release_number=0).turns() == {s: unnamed.count(s) for s in unnamed}


def test_sums_follow_arrivals_late_results_erasure_expiry_and_a_new_time_zone(admin, settings):
    random = Random(1)
    for step in range(12):
        keys = [f"t{random.randrange(120)}" for _ in range(15)]
        record_traces([trace(key, random) for key in keys], assistant="main")
        record_sequels(
            [Sequel(id=key, error="S3001", run_ms=step) for key in keys[:4]], assistant="main"
        )
        if step % 4 == 3:
            erase_user(f"u{random.randrange(5)}", actor=admin.user)
        if step == 6:
            settings.TIME_ZONE = "Asia/Shanghai"
        Console.objects.update(retention_days=3 if step == 9 else None)
        drop_expired()
        assert_sums_match(NOW - timedelta(hours=random.uniform(0, 130)))
    for user in set(Trace.objects.values_list("user_id", flat=True)):
        erase_user(user, actor=admin.user)
    assert not Tally.objects.exists()


def test_the_same_ids_sent_at_once_are_stored_and_counted_once(committed_db):
    def send(seed):
        sent = [trace(f"t{n}", Random(n)) for n in range(100)]
        try:
            return record_traces(Random(seed).sample(sent, len(sent)), assistant="main")
        finally:
            connections.close_all()

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(send, range(4))) == Trace.objects.count() == 100
    assert_sums_match(NOW - timedelta(days=6))
