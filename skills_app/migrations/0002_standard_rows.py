"""The rows that every console starts with."""

from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import migrations


def add_rows(apps: Any, schema_editor: Any) -> None:
    apps.get_model("skills_app", "Console").objects.get_or_create(id=1)
    apps.get_model("skills_app", "User").objects.get_or_create(
        username="command line", defaults={"is_superuser": True, "password": make_password(None)}
    )
    for key, rank, approvals, confirm, allow_guesses in [
        ("read", 10, 1, False, True),
        ("write", 20, 1, True, True),
        ("sensitive", 30, 2, True, False),
    ]:
        apps.get_model("skills_app", "PermissionLevel").objects.get_or_create(
            key=key,
            defaults={
                "rank": rank,
                "approvals": approvals,
                "confirm": confirm,
                "allow_guesses": allow_guesses,
            },
        )


class Migration(migrations.Migration):
    dependencies = [("skills_app", "0001_initial")]
    operations = [migrations.RunPython(add_rows, migrations.RunPython.noop)]
