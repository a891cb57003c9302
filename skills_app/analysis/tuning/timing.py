"""How long a choice takes, without the cache's own work, which no customer waits for."""

from threading import local
from time import perf_counter

from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Decision
from skills_app.core.routing.protocols import ChatModel, Embedder, Reply, Request
from skills_app.core.routing.router import Router
from skills_app.core.routing.shortlist import Ranking


class Stopwatch(local):
    """Time spent waiting for a model, by thread, since each makes one choice at a time."""

    seconds = 0.0


class TimedChat:
    def __init__(self, chat: ChatModel, stopwatch: Stopwatch) -> None:
        self._chat, self._stopwatch = chat, stopwatch

    def complete(self, request: Request, sample: int = 0) -> Reply:
        start = perf_counter()
        reply = self._chat.complete(request, sample)
        self._stopwatch.seconds += perf_counter() - start
        return reply

    def forget(self, request: Request, sample: int = 0) -> None:
        self._chat.forget(request, sample)


class TimedRouter(Router):
    """A decision's duration is the wait for the model or, with none, the time to decide."""

    def __init__(
        self,
        catalogue: Catalogue,
        embedder: Embedder | None,
        chat: ChatModel | None,
        stopwatch: Stopwatch,
    ) -> None:
        super().__init__(catalogue, embedder, chat)
        self._stopwatch = stopwatch

    def decide(
        self,
        conversation: Conversation,
        ranking: Ranking,
        sample: int = 0,
        previous: Decision | None = None,
    ) -> Decision:
        self._stopwatch.seconds, start = 0, perf_counter()
        decision = super().decide(conversation, ranking, sample, previous)
        seconds = self._stopwatch.seconds if self.chat else perf_counter() - start
        return decision.replace(duration_ms=seconds * 1000)
