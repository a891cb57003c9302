"""Replies kept by the exact request, so that none is paid for twice."""

from concurrent.futures import Future
from threading import Lock

from skills_app.core.decision import Usage
from skills_app.core.record import digest
from skills_app.core.routing.protocols import ChatModel, Reply, ReplyStore, Request


class CachedChat:
    """A chat model whose replies are kept and used again.

    Errors are never stored. Threads that send the same request at once share one reply.
    """

    def __init__(self, chat: ChatModel, store: ReplyStore, address: str) -> None:
        self._chat, self._store, self._address = chat, store, address
        self._under_way: dict[str, Future[Reply]] = {}
        self._lock = Lock()

    def has(self, request: Request) -> bool:
        return self._store.get(self._key(request, 0)) is not None

    def complete(self, request: Request, sample: int = 0) -> Reply:
        key, mine = self._key(request, sample), Future[Reply]()
        with self._lock:
            first = self._under_way.setdefault(key, mine)
        if first is not mine:
            return _reused(first.result())
        try:
            mine.set_result(self._fetch(key, request, sample))
        except BaseException as error:
            mine.set_exception(error)
        finally:
            del self._under_way[key]
        return mine.result()

    def forget(self, request: Request, sample: int = 0) -> None:
        self._store.drop(self._key(request, sample))

    def _fetch(self, key: str, request: Request, sample: int) -> Reply:
        if stored := self._store.get(key):
            return _reused(stored)
        reply = self._chat.complete(request, sample)
        self._store.put(key, reply)
        return reply

    def _key(self, request: Request, sample: int) -> str:
        return digest([self._address, request, sample])


def _reused(reply: Reply) -> Reply:
    return reply.replace(usage=Usage(reused=1))
