"""The Responses API, to and from the chat completions shape that everything else uses."""

from collections.abc import Iterator
from typing import Any

from skills_app.core.routing.protocols import Request

# Where each field goes that has another place in this API. The rest keep their names.
_MOVED = {
    "max_tokens": ("max_output_tokens",),
    "max_completion_tokens": ("max_output_tokens",),
    "reasoning_effort": ("reasoning", "effort"),
    "verbosity": ("text", "verbosity"),
    "response_format": ("text", "format"),
}
_FINISH_REASONS = {"max_output_tokens": "length", "content_filter": "content_filter"}


def responses_request(request: Request) -> Request:
    # Unless told otherwise, this API keeps the conversation on the server.
    body: Request = {"store": False, **request}
    body["input"] = [item for message in body.pop("messages") for item in _items(message)]
    if "tools" in body:
        # Unless told otherwise, it also makes a schema strict, and so every parameter required.
        body["tools"] = [{"strict": False, **_flat(tool)} for tool in body["tools"]]
    for name in ("tool_choice", "response_format"):
        if isinstance(body.get(name), dict):
            body[name] = _flat(body[name])
    for name, (outer, *inner) in _MOVED.items():
        if name in body:
            value, beside = body.pop(name), body.get(outer)
            kept = beside if isinstance(beside, dict) else {}
            body[outer] = kept | {inner[0]: value} if inner else value
    return body


def as_completion(response: Any) -> dict[str, Any]:
    if error := response.get("error"):
        return {"error": error}
    items, usage = response["output"], response.get("usage") or {}
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    message = {
        "content": [part for part in parts if part["type"] == "output_text"],
        "refusal": " ".join(part["refusal"] for part in parts if part["type"] == "refusal"),
        "tool_calls": [{"function": item} for item in items if item["type"] == "function_call"],
    }
    finish = "stop"
    if response.get("status") == "incomplete":
        reason = (response.get("incomplete_details") or {}).get("reason", "")
        finish = _FINISH_REASONS.get(reason, "length")
    return {
        "choices": [{"message": message, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": usage.get("input_tokens"),
            "completion_tokens": usage.get("output_tokens"),
        },
    }


def _items(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    content, calls = message.get("content") or "", message.get("tool_calls") or ()
    if message["role"] == "tool":
        yield {
            "type": "function_call_output",
            "call_id": message["tool_call_id"],
            "output": content,
        }
    elif content or not calls:
        yield {"role": message["role"], "content": content}
    for call in calls:
        yield {"type": "function_call", "call_id": call["id"], **call["function"]}


def _flat(nested: dict[str, Any]) -> dict[str, Any]:
    """Chat completions put a thing's fields under the name of its type. Here they are beside it."""
    kind = nested.get("type")
    inner = nested.get(str(kind))
    return {"type": kind, **inner} if isinstance(inner, dict) else nested
