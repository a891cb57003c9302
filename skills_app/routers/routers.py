"""A catalogue's router, wired to the model servers that its settings name."""

import os
from collections.abc import Iterable
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path

from django.conf import settings
from pydantic import SecretStr

from skills_app.analysis.evaluation.comparison import Cost, count_calls
from skills_app.analysis.suggestions.asking import Writer
from skills_app.analysis.tuning.contest import Entrant
from skills_app.analysis.tuning.timing import Stopwatch, TimedChat, TimedRouter
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue, RouterSettings, Way
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Decision
from skills_app.core.finding import Finding, ProviderError
from skills_app.core.routing.protocols import ChatModel, Embedder
from skills_app.core.routing.reply_stores import MemoryReplies, TalliedReplies
from skills_app.core.routing.router import Router, asks_own_model
from skills_app.jobs.places import standing_aside
from skills_app.models import Endpoint
from skills_app.providers.chat import OpenAIChat
from skills_app.providers.embedders import open_embedder
from skills_app.providers.reply_cache import CachedChat
from skills_app.providers.server import ModelServer
from skills_app.queries.catalogue import snapshot
from skills_app.routers.reply_cache import StoredReplies
from skills_app.routers.request_limit import limited


def server_of(endpoint: Endpoint) -> ModelServer:
    variable = endpoint.key_variable
    if variable and not os.environ.get(variable):
        raise ProviderError(
            Finding.of("endpoint_key_missing", name=endpoint.name, variable=variable)
        )
    return ModelServer(
        base_url=endpoint.base_url,
        api_key=SecretStr(os.environ[variable] if variable else ""),
        timeout=endpoint.timeout,
        retries=endpoint.retries,
        api=endpoint.spoken_api,
    )


def routers_for_cases(*catalogues: Catalogue, server: ModelServer | None = None) -> list[Router]:
    """Routers that cache replies and vectors. `server` stands in for every endpoint."""
    chats: dict[ModelServer, CachedChat] = {}
    routers = []
    for catalogue in catalogues:
        chat_server = _chat_server(catalogue, server)
        # One for both arms, so that their identical requests share a reply.
        if chat_server and chat_server not in chats:
            chat: ChatModel = OpenAIChat(chat_server)
            chat = chat if server else limited(chat, catalogue.router.endpoint)
            chats[chat_server] = CachedChat(chat, StoredReplies(), chat_server.address)
        embedder = _ranking_embedder(catalogue, server=server)
        routers.append(Router(catalogue, embedder, chats[chat_server] if chat_server else None))
    return routers


def routers_for_replay(*catalogues: Catalogue) -> list[Router]:
    """Routers for customers' words, which store nothing and share replies only in memory."""
    replies, routers = MemoryReplies(), []
    for catalogue in catalogues:
        chat = None
        if server := _chat_server(catalogue):
            asked = limited(OpenAIChat(server), catalogue.router.endpoint)
            chat = CachedChat(asked, replies, server.address)
        routers.append(Router(catalogue, _ranking_embedder(catalogue, store_only=catalogue), chat))
    return routers


def entrant_for(catalogue: Catalogue, *, afresh: bool) -> Entrant:
    """A router for cases that is timed and tallied. `afresh` keeps it from the stored replies."""
    replies = TalliedReplies(MemoryReplies() if afresh else StoredReplies())
    stopwatch, chat = Stopwatch(), None
    if server := _chat_server(catalogue):
        asked = limited(TimedChat(OpenAIChat(server), stopwatch), catalogue.router.endpoint)
        chat = CachedChat(asked, replies, server.address)
    return Entrant(TimedRouter(catalogue, _ranking_embedder(catalogue), chat, stopwatch), replies)


def writer_at(name: str, catalogue: Catalogue) -> Writer:
    """The model of any server that is set up. Nothing is cached, so asking again gives more."""
    chat, endpoint = limited(OpenAIChat(_named(name)), name), Endpoint.objects.get(name=name)
    is_own = catalogue.router.model and catalogue.router.endpoint == name
    model = catalogue.router if is_own else RouterSettings(**endpoint.router_settings)
    return Writer(chat, model, endpoint.concurrency)


def concurrency_for(*catalogues: Catalogue) -> int:
    names = [each.router.endpoint for each in catalogues if each.router.model]
    return min(
        Endpoint.objects.filter(name__in=names).values_list("concurrency", flat=True), default=1
    )


def comparison_cost(parts: Iterable[tuple[Catalogue, Catalogue, list[Case]]]) -> Cost:
    """A request that several assistants would send counts once, since they share its reply."""
    return count_calls(
        (router, router.chat.has, cases)
        for a, b, cases in parts
        for router in routers_for_cases(a, b)
        if isinstance(router.chat, CachedChat)
    )


def route_once(
    key: str, conversation: Conversation, previous: Decision | None = None, way: Way | None = None
) -> Decision:
    """Routes one conversation with the catalogue of snapshot `key`, caching none of its words.

    `way` stands in for the catalogue's own.
    """
    catalogue = snapshot(key).replace(way=way) if way else snapshot(key)
    try:
        embeds_on = None if asks_own_model(catalogue) else _embedder_server(catalogue)
        chats_on = _chat_server(catalogue)
        router = _router_for_traffic(key, catalogue.way, chats_on, embeds_on)
    except ProviderError as error:
        return Decision(outcome="error", error=error.finding)
    with standing_aside() if chats_on or embeds_on else nullcontext():
        return router.route(conversation, previous)


@lru_cache(maxsize=16)
def _router_for_traffic(
    key: str, way: Way, chat_server: ModelServer | None, embedder_server: ModelServer | None
) -> Router:
    """A router kept between requests. Its servers are in the key, so an edit takes effect."""
    return router_for_traffic(snapshot(key).replace(way=way))


# Kept from one release to the next, with its open connections. A client takes nearly 1 MiB.
_chat_for_traffic = lru_cache(maxsize=16)(OpenAIChat)


def router_for_traffic(catalogue: Catalogue) -> Router:
    """A router for customers' words, which caches nothing that it is asked about."""
    chat = _chat_for_traffic(server) if (server := _chat_server(catalogue)) else None
    return Router(catalogue, _ranking_embedder(catalogue, store_only=catalogue), chat)


def _ranking_embedder(
    catalogue: Catalogue, store_only: Catalogue | None = None, *, server: ModelServer | None = None
) -> Embedder | None:
    """None where the assistant's own model is shown every skill, and nothing is ranked."""
    return None if asks_own_model(catalogue) else embedder_for(catalogue, store_only, server=server)


def embedder_for(
    catalogue: Catalogue, store_only: Catalogue | None = None, *, server: ModelServer | None = None
) -> Embedder | None:
    return open_embedder(
        catalogue.router.embedder,
        cache_folder=Path(settings.CONSOLE_HOME, "cache"),
        server=_embedder_server(catalogue, server),
        store_only=store_only,
    )


def _chat_server(catalogue: Catalogue, given: ModelServer | None = None) -> ModelServer | None:
    router = catalogue.router
    return (given or _named(router.endpoint)) if router.model else None


def _embedder_server(catalogue: Catalogue, given: ModelServer | None = None) -> ModelServer | None:
    router = catalogue.router
    return (given or _named(router.embedder_endpoint)) if router.embeds_on_a_server else None


def _named(name: str) -> ModelServer:
    if endpoint := Endpoint.objects.filter(name=name).first():
        return server_of(endpoint)
    raise ProviderError(Finding.of("endpoint_missing", name=name))
