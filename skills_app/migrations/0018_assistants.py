"""Gives each release its assistants and a file for each. What there was becomes `main`."""

from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

from skills_app.analysis.assistants import Assistant, AssistantEdit, AssistantEdits, Roster
from skills_app.models.base import RecordField


def give_to_main(apps: Any, schema_editor: Any) -> None:
    releases, files, changes = (
        apps.get_model("skills_app", name).objects for name in ("Release", "ReleaseFile", "Change")
    )
    for number in list(releases.values_list("number", flat=True)):
        old = releases.get(number=number)
        roster = Roster(assistants=(Assistant(router=old.snapshot.catalogue.router),))
        releases.filter(number=number).update(roster=roster)
        kept = {"yaml": old.yaml, "etag": old.etag, "created": old.created}
        files.create(release=old, assistant="main", snapshot_id=old.snapshot_id, **kept)
    for pk, router in list(changes.exclude(router=None).values_list("pk", "router")):
        edits = AssistantEdits(by_name={"main": AssistantEdit(router=router)})
        changes.filter(pk=pk).update(assistants=edits)
    _settle(schema_editor)


def take_from_main(apps: Any, schema_editor: Any) -> None:
    releases = apps.get_model("skills_app", "Release").objects
    for file in apps.get_model("skills_app", "ReleaseFile").objects.filter(assistant="main"):
        releases.filter(number=file.release_id).update(yaml=file.yaml, etag=file.etag)
    _settle(schema_editor)


def _settle(schema_editor: Any) -> None:
    """PostgreSQL will not alter a table whose deferred checks still wait for the commit."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


def _link(to: str, related_name: str) -> Any:
    return models.ForeignKey(
        on_delete=django.db.models.deletion.PROTECT, related_name=related_name, to=to
    )


class Migration(migrations.Migration):
    dependencies = [("skills_app", "0017_study_options")]

    operations = [
        migrations.CreateModel(
            name="ReleaseFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("assistant", models.CharField(max_length=64)),
                ("yaml", models.BinaryField()),
                ("etag", models.CharField(max_length=64)),
                ("release", _link("skills_app.release", "files")),
                ("snapshot", _link("skills_app.snapshot", "+")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("release", "assistant"), name="one_file_per_assistant"
                    )
                ]
            },
        ),
        migrations.AddField(
            "release", "roster", RecordField(Roster, default=Roster), preserve_default=False
        ),
        migrations.AddField("change", "assistants", RecordField(AssistantEdits, null=True)),
        migrations.AddField("apikey", "assistant", models.CharField(default="main", max_length=64)),
        migrations.AddField("apikey", "is_staging", models.BooleanField(default=False)),
        # With defaults, the two columns can be put back when a restore steps backwards.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField("release", "yaml", models.BinaryField(default=bytes)),
                migrations.AlterField("release", "etag", models.CharField(max_length=64, default="")),
            ]
        ),
        migrations.RunPython(give_to_main, take_from_main),
        migrations.RemoveField("release", "yaml"),
        migrations.RemoveField("release", "etag"),
        migrations.RemoveField("change", "router"),
    ]
