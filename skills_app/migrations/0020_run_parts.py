"""Gives each comparison a part for each assistant. What there was becomes the part for `main`."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models

from skills_app.analysis.evaluation.result import Summary
from skills_app.models.base import RecordField


def give_to_main(apps: Any, schema_editor: Any) -> None:
    runs, parts = (apps.get_model("skills_app", name).objects for name in ("EvalRun", "RunPart"))
    for pk in list(runs.values_list("pk", flat=True)):
        kept = runs.values("arm_a_id", "arm_b_id", "summary").get(pk=pk)
        parts.create(run_id=pk, assistant="main", effect="changed", **kept)
    _settle(schema_editor)


def take_from_main(apps: Any, schema_editor: Any) -> None:
    runs, parts = (apps.get_model("skills_app", name).objects for name in ("EvalRun", "RunPart"))
    for run, a, b in parts.filter(assistant="main").values_list("run", "arm_a", "arm_b"):
        runs.filter(pk=run).update(arm_a=a, arm_b=b)
    _settle(schema_editor)


def _settle(schema_editor: Any) -> None:
    """PostgreSQL will not alter a table whose deferred checks still wait for the commit."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


def _link(to: str, related_name: str = "+", *, null: bool = False) -> Any:
    return models.ForeignKey(
        on_delete=django.db.models.deletion.PROTECT, related_name=related_name, to=to, null=null
    )


def _assistant(table: str) -> migrations.AddField:
    column = models.CharField(default="main", max_length=64)
    return migrations.AddField(table, "assistant", column, preserve_default=False)


class Migration(migrations.Migration):
    dependencies = [("skills_app", "0019_staging")]

    operations = [
        migrations.CreateModel(
            name="RunPart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("assistant", models.CharField(max_length=64)),
                ("title", models.TextField(blank=True)),
                (
                    "effect",
                    models.CharField(
                        choices=[
                            ("changed", "Changed"),
                            ("untouched", "Untouched"),
                            ("added", "Added"),
                            ("removed", "Removed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("lost", models.JSONField(default=list)),
                ("unseen", models.JSONField(default=list)),
                ("summary", RecordField(Summary, null=True)),
                ("run", _link("skills_app.evalrun", "parts")),
                ("arm_a", _link("skills_app.snapshot")),
                ("arm_b", _link("skills_app.snapshot")),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("run", "assistant"), name="one_part_per_assistant"
                    )
                ],
            },
        ),
        migrations.AddField("evalcase", "is_probe", models.BooleanField(default=False)),
        migrations.AddField("evalresult", "near_tie", models.BooleanField(default=False)),
        _assistant("evalresult"),
        _assistant("pendingcase"),
        migrations.RemoveConstraint("evalresult", "one_result_per_case"),
        migrations.RemoveConstraint("pendingcase", "one_place_in_line"),
        migrations.AddConstraint(
            "evalresult",
            models.UniqueConstraint(
                fields=("run", "case", "assistant"), name="one_result_per_case"
            ),
        ),
        migrations.AddConstraint(
            "pendingcase",
            models.UniqueConstraint(fields=("run", "case", "assistant"), name="one_place_in_line"),
        ),
        # So that the two columns can be put back when a restore steps backwards.
        migrations.AlterField("evalrun", "arm_a", _link("skills_app.snapshot", null=True)),
        migrations.AlterField("evalrun", "arm_b", _link("skills_app.snapshot", null=True)),
        migrations.RunPython(give_to_main, take_from_main),
        migrations.RemoveField("evalrun", "arm_a"),
        migrations.RemoveField("evalrun", "arm_b"),
    ]
