"""A chat model on any OpenAI-compatible server."""

import json
import re
from typing import Any

from skills_app.core.decision import Usage
from skills_app.core.finding import Finding, ProviderError
from skills_app.core.routing.protocols import Reply, Request, ToolCall
from skills_app.core.text import storable
from skills_app.providers.server import ModelServer, explain_failure, open_client

# Some servers leave a reasoning model's thoughts in the content, at times without the opening tag.
_THOUGHTS = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)
# Stricter forms first. A server that refuses one is asked for the next from then on.
_RESPONSE_FORMATS = ("json_schema", "json_object")


class OpenAIChat:
    def __init__(self, server: ModelServer) -> None:
        self._server = server
        self._client = open_client(server)
        self._refused_formats: set[str] = set()

    def complete(self, request: Request, sample: int = 0) -> Reply:
        import openai

        body = self._in_accepted_format(request)
        try:
            # Posted whole, since the client's own checks of a long tool list take longer
            # than many models do, and replies are not validated either way.
            answer = self._client.post("/chat/completions", body=body, cast_to=object)
        except openai.OpenAIError as error:
            if refused := _refused_format(error, body):
                self._refused_formats.add(refused)
                return self.complete(request, sample)
            raise ProviderError(explain_failure(error, self._server, body["model"])) from error
        except ValueError as error:
            raise self._not_a_model() from error
        try:
            return self._read(answer)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise self._not_a_model() from error

    def forget(self, request: Request, sample: int = 0) -> None:
        """Nothing is kept."""

    def _in_accepted_format(self, request: Request) -> Request:
        if _format_of(request) not in self._refused_formats:
            return request
        body = {name: value for name, value in request.items() if name != "response_format"}
        if "json_object" not in self._refused_formats:
            body["response_format"] = {"type": "json_object"}
        return body

    def _read(self, answer: Any) -> Reply:
        if error := answer.get("error"):
            said = error.get("message", error) if isinstance(error, dict) else error
            raise ProviderError(Finding.of("server_refused", detail=self._server.quote(said)))
        choice = answer["choices"][0]
        message, finish = choice["message"], choice.get("finish_reason")
        if refusal := message.get("refusal"):
            raise ProviderError(Finding.of("chat_declined", detail=self._server.quote(refusal)))
        if finish == "content_filter":
            raise ProviderError(Finding.of("chat_filtered"))
        content = _THOUGHTS.sub("", storable(_text_of(message.get("content")))).strip()
        functions = [call["function"] for call in message.get("tool_calls") or ()]
        if finish == "length":
            raise ProviderError(Finding.of("chat_cut_off"))
        if not content and not functions:
            raise ProviderError(Finding.of("chat_empty"))
        usage = answer.get("usage") or {}
        return Reply(
            content=content,
            tool_calls=tuple(map(_tool_call, functions)),
            usage=Usage(
                model_calls=1,
                input_tokens=usage.get("prompt_tokens") or 0,
                output_tokens=usage.get("completion_tokens") or 0,
            ),
        )

    def _not_a_model(self) -> ProviderError:
        return ProviderError(Finding.of("server_not_a_model", address=self._server.address))


def _format_of(request: Request) -> str:
    wanted = request.get("response_format")
    return str(wanted.get("type")) if isinstance(wanted, dict) else ""


def _refused_format(error: Exception, body: Request) -> str:
    sent = _format_of(body)
    is_bad_request = getattr(error, "status_code", None) in (400, 422)
    names_it = "response_format" in str(error) or sent in str(error)
    return sent if sent in _RESPONSE_FORMATS and is_bad_request and names_it else ""


def _text_of(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content or ""


def _tool_call(function: Any) -> ToolCall:
    """Arguments should be a string of JSON, but some servers send the object itself."""
    arguments = function.get("arguments") or "{}"
    text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return ToolCall(name=storable(function["name"]), arguments=storable(text))
