"""The OpenInference conventions, which flatten lists into numbered attributes."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Any

from skills_app.formats.otlp.span import Span, as_label, as_text, structured, structured_or_text
from skills_app.formats.otlp.steps import ModelCall, Said, ToolCall, ToolRun

Fields = dict[str, Any]

_HIDDEN = "__REDACTED__"
# What the provider runs itself is recorded as a call too, though it is no skill.
_HOSTED = ("web_search_call", "file_search_call", "code_interpreter_call")
_LONGEST_KEPT = 10_000
_NUMBERED = re.compile(r"([0-9]{1,9})\.(.+)")


def read_step(span: Span) -> ModelCall | ToolRun | None:
    match span.label("openinference.span.kind").upper():
        case "LLM":
            return _model_call(span)
        case "TOOL":
            call = ToolCall(
                span.label("tool.id", "tool_call.id"),
                span.label("tool.name"),
                span.attributes.get("input.value"),
            )
            result = span.attributes.get("output.value")
            return ToolRun(call, None if result == _HIDDEN else structured_or_text(result))
    return None


def _model_call(span: Span) -> ModelCall | None:
    inputs = _numbered(span.attributes, "llm.input_messages")
    outputs = _numbered(span.attributes, "llm.output_messages")
    tools = _numbered(span.attributes, "llm.tools")
    request = span.attributes.get("input.value")
    is_hidden = request == _HIDDEN or (request is None and span.label("llm.model_name"))
    # The client's other requests, such as for images or a list of models, are LLM spans too.
    if not (inputs or outputs or tools or is_hidden or span.dropped):
        return None
    options = structured_or_text(span.attributes.get("llm.invocation_parameters"))
    options = options if isinstance(options, dict) else {}
    # Several messages are rival answers if several were asked for, and otherwise make up one.
    if options.get("n") not in (None, 1):
        outputs = outputs[:1]
    messages = list(map(_said, inputs))
    conversation = options.get("conversation")
    return ModelCall(
        messages=[] if any(_HIDDEN in each.content.split("\n") for each in messages) else messages,
        tools=[_definition(tool) for tool in tools],
        has_output=bool(outputs),
        calls=[call for each in outputs for call in _calls(each) if call.name not in _HOSTED],
        reply="\n".join(text for text in map(_text, outputs) if text and _HIDDEN not in text),
        finish=span.label("llm.finish_reason"),
        model=span.label("llm.model_name") or as_label(options.get("model")),
        input_tokens=span.count("llm.token_count.prompt"),
        output_tokens=span.count("llm.token_count.completion"),
        is_flattened=True,
        conversation_id=as_label(
            conversation.get("id") if isinstance(conversation, dict) else conversation
        ),
        user_id=as_label(options.get("user")),
    )


def _numbered(fields: Fields, name: str) -> list[Fields]:
    """The items of a flattened list, in order. Their numbers need not begin at 0."""
    start = f"{name}."
    items: dict[int, Fields] = defaultdict(dict)
    for key, value in fields.items():
        if key.startswith(start) and (match := _NUMBERED.fullmatch(key, len(start))):
            items[int(match[1])][match[2]] = value
    return [items[number] for number in sorted(items)]


def _said(message: Fields) -> Said:
    return Said(
        _role(message),
        _text(message),
        tuple(call for call in _calls(message) if call.name not in _HOSTED),
        as_label(message.get("message.tool_call_id")),
        as_label(message.get("message.name")),
    )


def _role(message: Fields) -> str:
    # Some providers put a tool's result in a message of the user's, who did not say it.
    return "tool" if "message.tool_call_id" in message else as_label(message.get("message.role"))


def _text(message: Fields) -> str:
    parts = [
        as_text(part.get("message_content.text"))
        for part in _numbered(message, "message.contents")
        if part.get("message_content.type") != "reasoning"
    ]
    return as_text(message.get("message.content")) or "\n".join(filter(None, parts))


def _calls(message: Fields) -> list[ToolCall]:
    if name := as_label(message.get("message.function_call_name")):
        return [ToolCall("", name, message.get("message.function_call_arguments_json"))]
    return [
        ToolCall(
            as_label(call.get("tool_call.id")),
            as_label(call.get("tool_call.function.name")),
            call.get("tool_call.function.arguments"),
        )
        for call in _numbered(message, "message.tool_calls")
    ]


def _definition(tool: Fields) -> Fields:
    written = tool.get("tool.json_schema")
    is_kept = isinstance(written, str) and len(written) < _LONGEST_KEPT
    schema = _kept_schema(written) if is_kept else structured(written, "llm.tools")
    if isinstance(schema, dict) and schema.get("type") != "object":
        return schema
    # Then the name and wording are attributes of their own, beside the parameters' schema.
    name, description = tool.get("tool.name"), tool.get("tool.description")
    return {"name": name, "description": description, "parameters": schema}


@lru_cache(maxsize=512)
def _kept_schema(written: str) -> Any:
    """An agent sends the same definitions with every span. They are shared, so never changed."""
    return structured(written, "llm.tools")
