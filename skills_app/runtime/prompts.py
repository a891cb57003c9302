"""Running a skill that has only instructions."""

from skills_app.core.catalogue import RouterSettings
from skills_app.core.conversation import Conversation
from skills_app.core.finding import ProviderError
from skills_app.core.routing.protocols import ChatModel
from skills_app.runtime.handlers import Call, Handler
from skills_app.runtime.results import DEPENDENCY_FAILED, TIMED_OUT, Failure

_SECONDS = 60


def prompt_handler(
    prompt: str, conversation: Conversation, chat: ChatModel, settings: RouterSettings
) -> Handler:
    # The agent's own system prompt and tool results are not the skill's to pass on.
    spoken = [m for m in conversation.messages if m.role in ("user", "assistant") and m.content]
    messages = [{"role": "system", "content": prompt}, *(each.model_dump() for each in spoken)]
    # These steer the choice of a skill, and a server refuses them in a request with no tools.
    fields = {
        name: value
        for name, value in settings.request_fields.items()
        if name not in ("tool_choice", "parallel_tool_calls", "response_format")
    }

    def ask(call: Call) -> str:
        try:
            return chat.complete(fields | {"model": settings.model, "messages": messages}).content
        except ProviderError as error:
            code = error.finding.code
            kind = TIMED_OUT if code == "server_timeout" else DEPENDENCY_FAILED
            raise Failure(kind, f"The model gave no answer: {code}.") from error

    return Handler(ask, _SECONDS)
