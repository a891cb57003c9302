"""How long the audit pages take on a long record.

Usage: python benchmarks/audit.py [--events N]

Runs on SQLite in a throw-away folder, or on the empty database that DATABASE_URL names. Each
figure is the median of five requests, made through Django's test client.
"""

import argparse
import os
import random
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from time import perf_counter

import django

START = datetime(2024, 1, 1, tzinfo=UTC)
DAYS = 1000
SENTENCE = "Shows where a parcel or a delivery is, and whether the courier has scanned it."
BATCH = 10_000


def fill(events: int) -> None:
    """Mostly saved drafts, as in use. One batch is made, and the database copies it."""
    from django.db import connection, transaction

    from skills_app.analysis.audit import searched_text
    from skills_app.models import AuditEvent, User

    rng, rows = random.Random(1), []
    people = [User.objects.create(username=f"person{number}") for number in range(50)]
    for number in range(BATCH):
        who, thing = rng.choice(people), rng.randrange(1, 2000)
        verb, kind, name = "save_draft", "Skill", f"Skill {thing}"
        before, after = {"summary": SENTENCE}, {"change": thing, "summary": f"{SENTENCE} {number}"}
        if rng.random() < 0.2:
            verb, kind, before, after = "approve", "Change", None, {"comment": "Fine."}
        rows.append(
            AuditEvent(
                actor=who,
                actor_name=who.username,
                verb=verb,
                target_type=kind,
                target_id=thing,
                target_name=name,
                before=before,
                after=after,
                text=searched_text(who.username, name, after, before),
                created=START,
            )
        )
    table, quote = AuditEvent._meta.db_table, connection.ops.quote_name
    copied = [f.column for f in AuditEvent._meta.fields if f.name not in ("id", "created")]
    columns, batches = ", ".join(map(quote, copied)), events // BATCH
    with transaction.atomic(), connection.cursor() as cursor:
        last = AuditEvent.objects.bulk_create(rows)[-1].pk
        for batch in range(1, batches):
            day = START + timedelta(days=DAYS * batch // batches)
            cursor.execute(
                f"INSERT INTO {table} (created, {columns}) "
                f"SELECT %s, {columns} FROM {table} WHERE id <= %s",
                [connection.ops.adapt_datetimefield_value(day), last],
            )
        if connection.vendor == "postgresql":
            cursor.execute(f"ANALYZE {table}")


def measure() -> None:
    from django.test import Client

    from skills_app.models import User

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create(username="admin", is_superuser=True))
    person = User.objects.get(username="person7").pk
    pages = {
        "The newest": "/audit",
        "An old page": "/audit?before=1000",
        "One person": f"/audit?actor={person}",
        "An action that never happened": "/audit?verb=reveal",
        "A person and that action": f"/audit?actor={person}&verb=reveal",
        "Two common filters that never meet": "/audit?verb=save_draft&target_type=Change",
        "One thing": "/audit?target_type=Skill&target_id=7",
        "The first week": "/audit?until=2024-01-07",
        "All dates": "/audit?since=2020-01-01",
        "Text that is common": "/audit?search=courier",
        "Text that is nowhere": "/audit?search=zebra",
        "10,000 as CSV": "/audit.csv?until=2024-01-01",
        "10,000 as Excel": "/audit.xlsx?until=2024-01-01",
    }
    for name, url in pages.items():
        times = []
        for _repeat in range(5):
            start = perf_counter()
            reply = client.get(url)
            times.append(perf_counter() - start)
            assert reply.status_code == 200, url
        print(f"{name:36}{median(times) * 1000:7.0f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000)
    events = parser.parse_args().events
    sys.path[0] = str(Path(__file__).resolve().parent.parent)
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"SKILL_CONSOLE_HOME": home, "DJANGO_SETTINGS_MODULE": "console.settings"}
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        fill(events)
        measure()


if __name__ == "__main__":
    main()
