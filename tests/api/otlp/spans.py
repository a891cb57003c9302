"""Requests in OTLP's JSON encoding, built by hand."""

import json
import time

from django.test import Client

from skills_app.models import Agent, Trace
from tests.support.desk import SKILLS

TRACE = "5b8efff798038103d269b633813fc60c"
OTHER_TRACE = "0af7651916cd43dd8448eb211c80319c"
TOOLS = [
    {"name": name, "description": skill["description"], "parameters": skill.get("parameters", {})}
    for name, skill in SKILLS.items()
]
WHERE = "Where is parcel A-1042?"
BEGUN = time.time_ns()


def value(given):
    if isinstance(given, dict):
        return {"kvlistValue": {"values": pairs(given)}}
    if isinstance(given, list):
        return {"arrayValue": {"values": [value(each) for each in given]}}
    kinds = {str: "stringValue", int: "intValue", float: "doubleValue", bool: "boolValue"}
    return {} if given is None else {kinds[type(given)]: given}


def pairs(attributes):
    return [{"key": key, "value": value(each)} for key, each in attributes.items()]


def span(number, attributes, *, parent=None, ms=100, **fields):
    """Span `number` starts that many seconds after the first."""
    start = BEGUN + number * 10**9
    return {
        "traceId": TRACE,
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "startTimeUnixNano": str(start),
        "endTimeUnixNano": start + ms * 10**6,
        "attributes": pairs({key: each for key, each in attributes.items() if each is not None}),
    } | fields


def text(role, content):
    return {"role": role, "parts": [{"type": "text", "content": content}]}


def call(name="track_parcel", id="c0", **arguments):
    return {"type": "tool_call", "id": id, "name": name, "arguments": arguments}


def chat(number, *parts, messages=None, tools=TOOLS, more=None, **fields):
    """A call to a model, in the GenAI conventions. By default it tracks the parcel."""
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": json.dumps(messages or [text("user", WHERE)]),
        "gen_ai.output.messages": [
            {"role": "assistant", "parts": list(parts) or [call(order="A-1042")]}
        ],
        "gen_ai.tool.definitions": tools,
    }
    return span(number, attributes | (more or {}), **fields)


def run(number, result="Done", *, name="track_parcel", id=None, arguments=None, **fields):
    attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.id": id,
        "gen_ai.tool.call.arguments": arguments,
        "gen_ai.tool.call.result": result,
    }
    return span(number, attributes, **fields)


def failed(message):
    return {"code": 2, "message": message}


def export(*spans, agent="shop"):
    resource = {"attributes": pairs({"service.name": agent})}
    return {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": list(spans)}]}]}


class Sender:
    def __init__(self, key):
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {key}"})

    def post(self, body, content_type="application/json", **headers):
        """Bytes are sent as they are."""
        content = body if isinstance(body, bytes) else json.dumps(body)
        return self.client.generic(
            "POST", "/v1/traces", content, content_type, headers=headers, CONTENT_TYPE=content_type
        )

    def send(self, *spans, **options):
        """The reply's partial success, if any."""
        response = self.post(export(*spans, **options))
        assert response.status_code == 200
        return response.json().get("partialSuccess")


def stored():
    return list(Trace.objects.order_by("time"))


def gaps():
    return dict(Agent.objects.values_list("name", "gap"))
