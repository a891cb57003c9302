"""What some servers insist on. Each is given only to a server that has asked for it."""

import re
from collections.abc import Callable, Container
from typing import Any, NamedTuple

from skills_app.core.routing.protocols import Request


class Concession(NamedTuple):
    # How a server that refuses a request asks for it.
    asked: re.Pattern[str]
    make: Callable[[Request], Request]


def _format_of(request: Request) -> Any:
    wanted = request.get("response_format")
    return wanted.get("type") if isinstance(wanted, dict) else None


def _any_object(request: Request) -> Request:
    if _format_of(request) != "json_schema":
        return request
    return request | {"response_format": {"type": "json_object"}}


def _no_format(request: Request) -> Request:
    if _format_of(request) != "json_object":
        return request
    return {name: value for name, value in request.items() if name != "response_format"}


def _with_thoughts(request: Request) -> Request:
    """DeepSeek and Kimi want earlier turns' thoughts back, and a recorded turn has none."""
    messages = [
        {"reasoning_content": " ", **message} if message["role"] == "assistant" else message
        for message in request["messages"]
    ]
    return request | {"messages": messages}


def _with_signatures(request: Request) -> Request:
    """Gemini wants earlier calls signed, and names this value for calls that it did not make."""
    signed = {
        "extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}
    }
    messages = [
        message | {"tool_calls": [signed | call for call in message["tool_calls"]]}
        if message.get("tool_calls")
        else message
        for message in request["messages"]
    ]
    return request | {"messages": messages}


# In the order in which they are made.
CONCESSIONS = (
    Concession(re.compile(r"response_format|text\.format|json_schema"), _any_object),
    Concession(re.compile(r"response_format|text\.format|json_object"), _no_format),
    Concession(re.compile("reasoning_content"), _with_thoughts),
    Concession(re.compile("thought_signature"), _with_signatures),
)


def conceded(request: Request, made: Container[Concession]) -> Request:
    for concession in CONCESSIONS:
        if concession in made:
            request = concession.make(request)
    return request


def concession_for(refusal: str, sent: Request) -> Concession | None:
    """The one that the server's words ask for, if it would change the request."""
    return next((c for c in CONCESSIONS if c.asked.search(refusal) and c.make(sent) != sent), None)
