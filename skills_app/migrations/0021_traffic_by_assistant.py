"""Gives traffic its assistant, and takes back each "fixed" that no failing test stands behind."""

from typing import Any

from django.db import migrations, models


_ADD = "INSERT INTO trace_grams (rowid, text) VALUES (new.id, new.text || '  ');"
_REMOVE = """
    INSERT INTO trace_grams (trace_grams, rowid, text) VALUES ('delete', old.id, old.text || '  ');
"""
_TRIGGERS = {
    "insert": f"INSERT ON skills_app_trace BEGIN {_ADD} END",
    "delete": f"DELETE ON skills_app_trace BEGIN {_REMOVE} END",
    "update": f"UPDATE OF text ON skills_app_trace BEGIN {_REMOVE} {_ADD} END",
}


def restore_triggers(apps: Any, schema_editor: Any) -> None:
    """SQLite drops the search index's triggers when it remakes the table of traces."""
    connection = schema_editor.connection
    if connection.vendor == "sqlite" and "trace_grams" in connection.introspection.table_names():
        for name, rule in _TRIGGERS.items():
            schema_editor.execute(
                f"CREATE TRIGGER IF NOT EXISTS trace_grams_{name} AFTER {rule}", None
            )


def reopen_unproven(apps: Any, schema_editor: Any) -> None:
    """The sweep then tries every report again, which settles those that are in doubt."""
    reports = apps.get_model("skills_app", "Report").objects.exclude(passes_on=None)
    results = apps.get_model("skills_app", "EvalResult").objects
    for report in reports.select_related("trace").distinct():
        was_routed = report.trace and not report.trace.exchange.from_runtime
        arms = (row.result.a for row in results.filter(case=report.case_id))
        has_failed = any(
            not arm.failed and (not arm.passed or arm.details_right is False) for arm in arms
        )
        if not (was_routed or has_failed):
            report.passes_on.clear()
    # PostgreSQL will not alter a table whose deferred checks still wait for the commit.
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("skills_app", "0020_run_parts"),
    ]

    operations = [
        migrations.RunPython(reopen_unproven, restore_triggers),
        migrations.RemoveConstraint(
            model_name="alert",
            name="one_alert_per_release",
        ),
        migrations.RemoveConstraint(
            model_name="recentspan",
            name="recent_span_once",
        ),
        migrations.RemoveConstraint(
            model_name="tally",
            name="tallied_once",
        ),
        migrations.RemoveIndex(
            model_name="tally",
            name="tally_turns",
        ),
        migrations.RemoveIndex(
            model_name="trace",
            name="trace_newest",
        ),
        migrations.AddField(
            model_name="alert",
            name="assistant",
            field=models.CharField(default="main", max_length=64),
        ),
        migrations.AddField(
            model_name="recentspan",
            name="assistant",
            field=models.CharField(default="main", max_length=64),
        ),
        migrations.AddField(
            model_name="recentspan",
            name="is_staging",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="report",
            name="assistant",
            field=models.CharField(default="main", max_length=64),
        ),
        migrations.AddField(
            model_name="report",
            name="failed_on",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="report",
            name="reproduced",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="tally",
            name="assistant",
            field=models.CharField(default="main", max_length=64),
        ),
        migrations.AddField(
            model_name="trace",
            name="assistant",
            field=models.CharField(default="main", max_length=64),
        ),
        migrations.AddField(
            model_name="trace",
            name="is_staging",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="study",
            name="kind",
            field=models.CharField(
                choices=[
                    ("wording", "Wording"),
                    ("ideas", "Ideas"),
                    ("replay", "Replay"),
                    ("tuning", "Tuning"),
                    ("sentences", "Sentences"),
                    ("reports", "Reports"),
                    ("agreement", "Agreement"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="trace",
            name="key",
            field=models.CharField(max_length=200),
        ),
        migrations.AddIndex(
            model_name="tally",
            index=models.Index(
                fields=["skill", "day", "release_number", "assistant", "turns"], name="tally_turns"
            ),
        ),
        migrations.AddIndex(
            model_name="trace",
            index=models.Index(
                fields=[
                    "time",
                    "id",
                    "source",
                    "outcome",
                    "has_guess",
                    "release_number",
                    "assistant",
                    "is_staging",
                ],
                name="trace_newest",
            ),
        ),
        migrations.AddConstraint(
            model_name="alert",
            constraint=models.UniqueConstraint(
                fields=("skill", "release", "assistant"), name="one_alert_per_release"
            ),
        ),
        migrations.AddConstraint(
            model_name="recentspan",
            constraint=models.UniqueConstraint(
                fields=("link", "key", "assistant", "is_staging"), name="recent_span_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(
                fields=("skill", "day", "release_number", "snapshot", "assistant"),
                name="tallied_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="trace",
            constraint=models.UniqueConstraint(
                fields=("key", "assistant", "is_staging"), name="trace_once"
            ),
        ),
        migrations.RunPython(restore_triggers, migrations.RunPython.noop),
    ]
