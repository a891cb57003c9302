"""Notes where versions and drafts hold a secret, so that an admin can withdraw it."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models

from skills_app.core.lint.secrets import held_secrets


def find_secrets(apps: Any, _schema_editor: Any) -> None:
    secrets = apps.get_model("skills_app", "StoredSecret").objects
    for model, link, column in (("Version", "versions", "pk"), ("Draft", "changes", "change")):
        rows = apps.get_model("skills_app", model)._base_manager.order_by("pk")
        for skill, pk, definition in rows.values_list("skill", column, "definition").iterator(25):
            for is_file, place, _values in held_secrets(definition) if definition else ():
                secret, _is_new = secrets.get_or_create(
                    skill_id=skill, is_file=is_file, place=place, withdrawn=None
                )
                getattr(secret, link).add(pk)


class Migration(migrations.Migration):
    dependencies = [("skills_app", "0011_waiting_for_review")]

    operations = [
        migrations.CreateModel(
            name="StoredSecret",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_file", models.BooleanField()),
                ("place", models.TextField()),
                ("withdrawn", models.DateTimeField(null=True)),
                ("changes", models.ManyToManyField(related_name="secrets", to="skills_app.change")),
                (
                    "skill",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="secrets",
                        to="skills_app.skill",
                    ),
                ),
                (
                    "versions",
                    models.ManyToManyField(related_name="secrets", to="skills_app.version"),
                ),
            ],
            options={"ordering": ["id"]},
        ),
        migrations.RunPython(find_secrets, migrations.RunPython.noop),
    ]
