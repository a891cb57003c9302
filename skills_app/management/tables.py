"""Giving the database today's tables, whatever it has so far."""

from importlib import import_module

from django.apps import apps
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from skills_app.jobs.locks import locked
from skills_app.models import PermissionLevel

_MIGRATIONS = "skills_app.migrations"


def bring_up_to_date() -> None:
    if not _steps_to_do():
        return
    # Other machines may be starting too. Whoever comes second finds nothing left to do.
    with locked("migrations"):
        if connection.introspection.table_names():
            call_command("migrate", verbosity=0, interactive=False)
        else:
            _make_tables()


def add_standard_rows() -> None:
    """The rows that every console starts with."""
    import_module(f"{_MIGRATIONS}.0002_standard_rows").add_rows(apps, None)
    PermissionLevel.objects.filter(key="write").update(allow_guesses=False)


def _make_tables() -> None:
    """From the models, in a tenth of the time that their history takes. A test compares the two."""
    steps = _steps_to_do()
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            editor.create_model(model)
        import_module(f"{_MIGRATIONS}.0005_cache_table").add_table(apps, editor)
        import_module(f"{_MIGRATIONS}.0007_trace_search").add_index(apps, editor)
        # PostgreSQL adds no index to a table whose new rows still wait to be checked.
        while editor.deferred_sql:
            editor.execute(editor.deferred_sql.pop(0), None)
        add_standard_rows()
        recorder = MigrationExecutor(connection).recorder
        editor.create_model(recorder.Migration)
        recorder.migration_qs.bulk_create(recorder.Migration(app=a, name=n) for a, n in steps)
    emit_post_migrate_signal(0, False, connection.alias)


def _steps_to_do() -> list[tuple[str, str]]:
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return [(step.app_label, step.name) for step, _is_backwards in plan]
