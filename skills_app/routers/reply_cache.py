"""The cache of model replies, in the database so that every worker shares it."""

import json
from threading import get_ident
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections

from skills_app.core.routing.protocols import Reply
from skills_app.jobs.side_connection import first_value, side_connection
from skills_app.models import ModelReply

_TABLE = ModelReply._meta.db_table


class StoredReplies:
    """Models' replies in the database. In plain SQL, as the ORM cannot share a connection."""

    def __init__(self) -> None:
        self._home_thread = get_ident()

    def get(self, key: str) -> Reply | None:
        stored = self._run(f'SELECT reply FROM {_TABLE} WHERE "key" = %s', key)
        return None if stored is None else Reply.model_validate(json.loads(stored))

    def put(self, key: str, reply: Reply) -> None:
        insert = f'INSERT INTO {_TABLE} ("key", reply) VALUES (%s, %s) ON CONFLICT DO NOTHING'
        self._run(insert, key, reply.model_dump_json(exclude_defaults=True))

    def drop(self, key: str) -> None:
        self._run(f'DELETE FROM {_TABLE} WHERE "key" = %s', key)

    def _run(self, sql: str, *values: str) -> Any:
        if get_ident() == self._home_thread:
            return first_value(connections[DEFAULT_DB_ALIAS], sql, values)
        return side_connection.run(sql, values)
