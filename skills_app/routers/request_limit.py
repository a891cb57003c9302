"""A model server's "requests at a time", as one limit for every job on every worker."""

from dataclasses import dataclass

from skills_app.core.routing.protocols import ChatModel, Reply, Request
from skills_app.jobs.locks import locked
from skills_app.models import Endpoint


def limited(chat: ChatModel, endpoint: str) -> ChatModel:
    row = Endpoint.objects.get(name=endpoint)
    return _LimitedChat(chat, f"requests to endpoint {row.pk}", row.concurrency)


@dataclass(frozen=True)
class _LimitedChat:
    chat: ChatModel
    lock: str
    places: int

    def complete(self, request: Request, sample: int = 0) -> Reply:
        # Held through the client's pauses between retries, which is when a server needs a rest.
        with locked(self.lock, self.places):
            return self.chat.complete(request, sample)

    def forget(self, request: Request, sample: int = 0) -> None:
        self.chat.forget(request, sample)
