"""Stores of replies that last for one piece of work."""

from skills_app.core.decision import Usage
from skills_app.core.routing.protocols import Reply, ReplyStore


class MemoryReplies:
    def __init__(self) -> None:
        self._replies: dict[str, Reply] = {}

    def get(self, key: str) -> Reply | None:
        return self._replies.get(key)

    def put(self, key: str, reply: Reply) -> None:
        self._replies[key] = reply

    def drop(self, key: str) -> None:
        self._replies.pop(key, None)


class TalliedReplies:
    """Notes what each reply cost when it was new, which a decision that reuses it leaves out."""

    def __init__(self, store: ReplyStore) -> None:
        self._store = store
        self._costs: dict[str, Usage] = {}

    @property
    def total(self) -> Usage:
        """Each different request once."""
        return sum(self._costs.values(), Usage())

    def get(self, key: str) -> Reply | None:
        if reply := self._store.get(key):
            self._costs[key] = reply.usage
        return reply

    def put(self, key: str, reply: Reply) -> None:
        self._costs[key] = reply.usage
        self._store.put(key, reply)

    def drop(self, key: str) -> None:
        self._store.drop(key)
