"""The tables as a given set of migrations leaves them, which need not be today's."""

from collections.abc import Collection

from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import StateApps
from django.db.models import Model

Step = tuple[str, str]


def applied_steps() -> set[Step]:
    return set(MigrationLoader(connection).applied_migrations)


def known_steps() -> set[Step]:
    return set(MigrationLoader(None).graph.nodes)


def models_after(steps: Collection[Step]) -> dict[str, type[Model]]:
    """The models as they are after these migrations.

    By the name of the table, with those that link two others.
    """
    apps: StateApps = MigrationLoader(None).project_state(sorted(steps)).apps
    found = apps.get_models(include_auto_created=True)
    return {m._meta.db_table: m for m in found if m._meta.managed and not m._meta.proxy}


def migrate_to(steps: Collection[Step]) -> None:
    """Brings the tables to these migrations.

    Backwards, forwards or both, inside the caller's transaction.
    """
    for backwards in (True, False):
        executor = MigrationExecutor(connection, _settle)
        loader = executor.loader
        applied = set(loader.applied_migrations)
        to_do = applied - set(steps) if backwards else set(steps) - applied
        whole = executor.migration_plan(loader.graph.leaf_nodes(), clean_start=True)
        plan = [(step, backwards) for step, _ in whole if (step.app_label, step.name) in to_do]
        if plan:
            executor.migrate([], plan[::-1] if backwards else plan)


def _settle(action: str, migration: Migration | None = None, fake: bool | None = False) -> None:
    """PostgreSQL will not alter a table whose deferred checks still wait for the commit."""
    if connection.vendor == "postgresql" and action.endswith("_success"):
        connection.check_constraints()
