"""A new console makes its tables from the models, and an older one reaches them by migrations."""

import json

from tests.support.migrated import copy_migrated
from tests.support.served import command
from tests.support.services import new_database

DESCRIBE = """
import json
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from skills_app.models import Console, PermissionLevel, User

look, cursor, found = connection.introspection, connection.cursor(), {}
for table in look.table_names():
    # The search index cannot be described, and Django's groups are not used.
    if not table.startswith(("trace_gram", "auth_group")):
        columns = look.get_table_description(cursor, table)
        rules = look.get_constraints(cursor, table).items()
        found[table] = sorted(
            [repr((c.name, c.type_code, c.display_size, c.null_ok, c.default)) for c in columns]
            # Names that the database or Django made up are never relied on.
            + [repr((rule, "" if "_unnamed_" in name or name.startswith(("fk_", table[:20]))
                else name)) for name, rule in rules]
        )
triggers = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger' OR name LIKE 'trace_gram%'",
    "postgresql": "SELECT tgname FROM pg_trigger WHERE NOT tgisinternal",
}
cursor.execute(triggers[connection.vendor])
found["triggers"] = sorted(cursor.fetchall())
found["steps"] = sorted(MigrationRecorder(connection).applied_migrations())
found["rows"] = [*PermissionLevel.objects.values(), *Console.objects.values()]
found["rows"] += User.objects.values("id", "username", "is_superuser", "is_active")
found["counts"] = {m._meta.label: m.objects.count() for m in User._meta.apps.get_models()}
print(json.dumps(found, default=str))
"""


def described(home, url):
    made = "from skills_app.management.tables import bring_up_to_date; bring_up_to_date()"
    return json.loads(command(home, "shell", "-v0", "-c", made + DESCRIBE, DATABASE_URL=url))


def test_both_ways_give_the_same_tables_and_rows(tmp_path, database_url):
    new = described(tmp_path / "new", database_url)
    if database_url:
        with new_database(database_url) as url:
            command(tmp_path / "old", "migrate", DATABASE_URL=url)
            old = described(tmp_path / "old", url)
    else:
        copy_migrated(tmp_path / "old" / "console.db")
        old = described(tmp_path / "old", "")
    assert new["triggers"] and new["rows"] and new == old
