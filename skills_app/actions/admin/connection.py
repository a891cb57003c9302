"""Trying a model server with one small request, made as the router makes them."""

from skills_app.actions.guards import require_admin
from skills_app.core.catalogue import NO_EMBEDDER, Catalogue, RouterSettings
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Decision
from skills_app.core.finding import ProviderError
from skills_app.core.routing.router import Router
from skills_app.core.skill import Definition, Skill, Wording
from skills_app.models import Endpoint, User
from skills_app.providers.chat import OpenAIChat
from skills_app.routers.routers import server_of

_PROBE = Skill(
    name="get_weather",
    definition=Definition(
        wording=Wording(summary="Gives the weather forecast for a city."),
        parameters={"type": "object", "properties": {"city": {"type": "string"}}},
    ),
)


def try_connection(endpoint: Endpoint, *, actor: User) -> Decision:
    """Route one message with the server's model. A working one calls the only skill shown."""
    require_admin(actor)
    router = RouterSettings.model_validate(endpoint.router_settings | {"embedder": NO_EMBEDDER})
    try:
        chat = OpenAIChat(server_of(endpoint).replace(retries=0))
    except ProviderError as error:
        return Decision(outcome="error", error=error.finding)
    question = Conversation.of("What is the weather in Oslo?")
    return Router(Catalogue(skills=(_PROBE,), router=router), None, chat).route(question)
