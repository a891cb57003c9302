"""Marks the cases that came from conversations, and records whose they were where that is known."""

from datetime import timedelta
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

from skills_app.core.record import digest

# A report and the case that it makes are written in one transaction.
_AT_ONCE = timedelta(seconds=5)


def mark_cases(apps: Any, schema_editor: Any) -> None:
    cases = apps.get_model("skills_app", "EvalCase").objects
    events = apps.get_model("skills_app", "AuditEvent").objects
    # An import records no such event.
    added = set(events.filter(verb="add_case").values_list("target_id", flat=True))
    for row in cases.filter(generated=False).iterator():
        if row.source_id or (str(row.pk) in added and _has_lost_its_trace(row)):
            cases.filter(pk=row.pk).update(from_conversation=True)


def _has_lost_its_trace(row: Any) -> bool:
    """Every trace has a date, which few cases that are typed in have. In doubt, it is private."""
    versions = [row.case, *row.edits.values_list("before", flat=True)]
    if any(case.conversation.today for case in versions):
        return True
    reports = row.reports.filter(author=row.author_id, created__lt=row.created + _AT_ONCE)
    return bool(reports.exists())


def add_lineages(apps: Any, schema_editor: Any) -> None:
    cases, reports, traces, lineages = (
        apps.get_model("skills_app", name).objects
        for name in ("EvalCase", "Report", "Trace", "Lineage")
    )
    made = cases.exclude(source=None).values_list("pk", "source")
    links = [
        *((case, None, trace) for case, trace in made),
        *reports.exclude(trace=None).values_list("case", "pk", "trace"),
    ]
    for case, report, pk in links:
        trace = traces.defer("exchange", "text").get(pk=pk)
        while trace.copy_of_id:
            trace = traces.defer("exchange", "text").get(pk=trace.copy_of_id)
        user, talk = trace.user_id, trace.conversation_id
        if talk and not user:
            named = traces.filter(conversation_id=talk).exclude(user_id="")
            user = named.values_list("user_id", flat=True).first()
        lineages.create(
            case_id=case,
            report_id=report,
            trace=trace,
            customer=digest(user) if user else "",
            conversation=digest(talk) if talk else "",
        )
    if schema_editor.connection.vendor == "postgresql":
        # It will not index a table whose deferred checks still wait for the commit.
        schema_editor.connection.check_constraints()


def _id() -> tuple[str, Any]:
    return "id", models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


class Migration(migrations.Migration):
    dependencies = [("skills_app", "0013_upload_encoding")]

    operations = [
        migrations.AddField(
            model_name="evalcase",
            name="from_conversation",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                _id(),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("took_cases", models.BooleanField()),
                ("vectors_wait", models.BooleanField()),
                ("is_wiped", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Lineage",
            fields=[
                _id(),
                ("customer", models.CharField(blank=True, db_index=True, max_length=71)),
                ("conversation", models.CharField(blank=True, db_index=True, max_length=71)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lineages",
                        to="skills_app.evalcase",
                    ),
                ),
                (
                    "report",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="skills_app.report",
                    ),
                ),
                (
                    "trace",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="skills_app.trace",
                    ),
                ),
            ],
        ),
        migrations.RunPython(mark_cases, migrations.RunPython.noop),
        migrations.RunPython(add_lineages, migrations.RunPython.noop),
    ]
