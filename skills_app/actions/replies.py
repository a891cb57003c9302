"""The cache of model replies, in the database so that every worker shares it."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident

from django.db import connection

from skills_app.core.routing.protocols import Reply
from skills_app.models import ModelReply


class StoredReplies:
    def __init__(self) -> None:
        self._home_thread = get_ident()

    def get(self, key: str) -> Reply | None:
        with self._connection():
            row = ModelReply.objects.filter(key=key).first()
        return row.reply if row else None

    def put(self, key: str, reply: Reply) -> None:
        with self._connection():
            ModelReply.objects.bulk_create([ModelReply(key, reply)], ignore_conflicts=True)

    def drop(self, key: str) -> None:
        with self._connection():
            ModelReply.objects.filter(key=key).delete()

    @contextmanager
    def _connection(self) -> Iterator[None]:
        """Django opens a connection for each thread, and nothing would close a pool thread's."""
        try:
            yield
        finally:
            if get_ident() != self._home_thread:
                connection.close()
