"""The rows that migrations add, for tests that empty the tables."""

from importlib import import_module

from django.apps import apps


def add_standard_rows():
    import_module("skills_app.migrations.0002_standard_rows").add_rows(apps, None)
    apps.get_model("skills_app", "PermissionLevel").objects.filter(key="write").update(
        allow_guesses=False
    )
