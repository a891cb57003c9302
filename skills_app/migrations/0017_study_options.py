"""Moves what a study is about into its options, which held it already for all but report checks."""

from typing import Any

from django.db import migrations


def name_releases(apps: Any, schema_editor: Any) -> None:
    checks = apps.get_model("skills_app", "Study").objects.filter(kind="reports")
    for pk, subject in list(checks.exclude(subject="").values_list("pk", "subject")):
        checks.filter(pk=pk).update(options={"release": int(subject)})


class Migration(migrations.Migration):
    dependencies = [("skills_app", "0016_audit_without_words")]
    operations = [
        migrations.RunPython(name_releases, migrations.RunPython.noop),
        migrations.RemoveField("study", "subject"),
    ]
