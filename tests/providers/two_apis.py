"""A scripted server that also has the Responses API, and ignores an address's query."""

import json

from tests.support.model_server import ModelServer, Response, http_error

GO_TO_RESPONSES = http_error(
    400, "Function tools are not supported in /v1/chat/completions. Please use /v1/responses."
)


def output(*items, **fields):
    usage = {"input_tokens": 7, "output_tokens": 3}
    return Response(
        {"status": "completed", "error": None, "output": items, "usage": usage} | fields
    )


def function_call(name, /, **arguments):
    return {
        "type": "function_call",
        "call_id": "c",
        "name": name,
        "arguments": json.dumps(arguments),
    }


def message(**part):
    return {"type": "message", "role": "assistant", "content": [part]}


def first_tool(request):
    return output(
        {"type": "reasoning", "summary": []}, function_call(request.body["tools"][0]["name"])
    )


class TwoApis(ModelServer):
    def __init__(self, chat=lambda request: GO_TO_RESPONSES, responses=first_tool):
        super().__init__(chat)
        self.responses = responses

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def respond(self, request):
        self.requests.append(request)
        return (self.responses if "/responses" in request.path else self.answer)(request)
