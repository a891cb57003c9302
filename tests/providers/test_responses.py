"""What the provider does when a server wants something other than plain chat completions."""

import pytest

from skills_app.core.finding import ProviderError
from skills_app.i18n import say
from skills_app.providers.chat import OpenAIChat
from skills_app.providers.server import ModelServer
from tests.providers.two_apis import TwoApis, message, output
from tests.support.model_server import Response, http_error, in_turn, plain_text, tool_call

TOOL = {"name": "track", "description": "Tracks.", "parameters": {"type": "object"}}
CALL = {"id": "a", "type": "function", "function": {"name": "track", "arguments": "{}"}}
REQUEST = {
    "model": "new",
    "messages": [
        {"role": "system", "content": "Help."},
        {"role": "user", "content": "Where is it?"},
        {"role": "assistant", "content": None, "tool_calls": [CALL]},
        {"role": "tool", "content": "Oslo", "tool_call_id": "a", "name": "track"},
    ],
    "tools": [{"type": "function", "function": TOOL}],
}


def chat_with(server, query="", **settings):
    return OpenAIChat(ModelServer(base_url=server.url + query, retries=0, **settings))


def failure(server, **settings):
    with pytest.raises(ProviderError) as caught:
        chat_with(server, **settings).complete(REQUEST)
    return caught.value.finding


def test_a_request_keeps_its_meaning_in_the_responses_api():
    extra = {
        "max_tokens": 9,
        "reasoning_effort": "low",
        "reasoning": {"summary": "auto"},
        "tool_choice": {"type": "function", "function": {"name": "track"}},
        "response_format": {"type": "json_schema", "json_schema": {"name": "c", "schema": {}}},
    }
    with TwoApis() as server:
        reply = chat_with(server, api="responses").complete(REQUEST | extra)
    assert (reply.tool_calls[0].name, reply.usage.input_tokens) == ("track", 7)
    [sent] = server.requests
    assert sent.body == {
        "model": "new",
        "store": False,
        "input": [
            *REQUEST["messages"][:2],
            {"type": "function_call", "call_id": "a", "name": "track", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "a", "output": "Oslo"},
        ],
        "tools": [{"type": "function", "strict": False, **TOOL}],
        "tool_choice": {"type": "function", "name": "track"},
        "max_output_tokens": 9,
        "reasoning": {"summary": "auto", "effort": "low"},
        "text": {"format": {"type": "json_schema", "name": "c", "schema": {}}},
    }


def test_only_the_model_that_was_sent_elsewhere_moves_and_it_stays_there():
    with TwoApis() as server:
        chat = chat_with(server)
        assert chat.complete(REQUEST) == chat.complete(REQUEST)
        server.answer = in_turn(plain_text("Hello."))
        assert chat.complete(REQUEST | {"model": "old"}).content == "Hello."
    assert [path.endswith("/responses") for path in server.paths] == [False, True, True, False]


@pytest.mark.parametrize("back", [http_error(400, "Use chat completions."), http_error(404)])
def test_a_server_that_neither_api_suits_is_asked_twice(back):
    with TwoApis(responses=in_turn(back)) as server:
        assert "chat" in say(failure(server))
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (
            output(status="incomplete", incomplete_details={"reason": "max_output_tokens"}),
            "chat_cut_off",
        ),
        (
            output(status="incomplete", incomplete_details={"reason": "content_filter"}),
            "chat_filtered",
        ),
        (output(status="failed", error={"message": "Overloaded"}), "server_refused"),
        (output(message(type="refusal", refusal="No.")), "chat_declined"),
        (output({"type": "reasoning"}), "chat_empty"),
        (Response({"status": "ok"}), "server_not_a_model"),
    ],
)
def test_a_response_that_holds_no_answer_is_an_error(reply, code):
    with TwoApis(responses=in_turn(reply)) as server:
        assert failure(server, api="responses").code == code


@pytest.mark.parametrize("status", [403, 404])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda said: {"error": {"message": said}},
        lambda said: {"error": {"message": said, "code": "model_not_found"}},
        lambda said: [{"error": {"message": said}}],
        lambda said: {"detail": said},
        lambda said: said,
    ],
)
def test_the_servers_own_reason_is_quoted_without_the_key(status, wrap):
    reply = Response(wrap("The model new takes no tools with sk-one."), status)
    with TwoApis(in_turn(reply)) as server:
        said = say(failure(server, api_key="sk-one"))
    assert said.endswith(": The model new takes no tools with ***.")


def test_an_azure_address_keeps_its_query_on_both_apis():
    with TwoApis() as server:
        chat_with(server, "/?api-version=2024-10-21", api_key="k").complete(REQUEST)
    assert server.paths == [
        f"/v1/{path}?api-version=2024-10-21" for path in ("chat/completions", "responses")
    ]
    assert server.requests[0].headers["api-key"] == "k"


@pytest.mark.parametrize("field", ["reasoning_content", "thought_signature"])
def test_a_server_that_wants_earlier_thoughts_is_given_a_stand_in(field):
    refusal = http_error(400, f"An earlier turn is missing its {field}.")
    with TwoApis(lambda r: tool_call("track") if field in r.text else refusal) as server:
        chat = chat_with(server)
        assert chat.complete(REQUEST).tool_calls and chat.complete(REQUEST).tool_calls
        assert len(server.requests) == 3
        server.answer = in_turn(refusal)
        assert failure(server).code == "server_refused"
