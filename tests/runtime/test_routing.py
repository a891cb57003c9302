import openai
import pytest

from tests.runtime.shop import WHERE, call, handle
from tests.support.caller import said
from tests.support.model_server import ModelServer, choose, http_error, plain_text, tool_call


@pytest.fixture
def model(monkeypatch):
    with ModelServer(lambda request: choose(request, "track_parcel", order="A-1042")) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server


def test_a_missing_detail_is_asked_for_and_the_answer_used(runtime):
    turn = runtime.route("I want to cancel an order", conversation_id="c")
    assert (turn.outcome, turn.run()) == ("ask", [])
    assert turn.reply.startswith("I need your order number for that.")
    turn = runtime.route(
        said("I want to cancel an order", turn.reply, "B-2077"), conversation_id="c"
    )
    assert (turn.outcome, turn.calls) == ("confirm", [("cancel_order", {"order": "B-2077"})])


def test_a_message_that_nothing_serves_gets_a_reply(runtime):
    turn = runtime.route("Zzz")
    assert (turn.outcome, turn.skill, turn.run()) == ("none", None, [])
    assert "cannot help" in turn.reply


def test_the_releases_model_chooses(load, shop_file, model):
    turn = load(shop_file(model="mock", top_k=2)).route(WHERE)
    assert (turn.router, turn.outcome, turn.arguments) == ("mock", "call", {"order": "A-1042"})
    assert len(model.requests[0].shown) == 2


def test_a_named_endpoint_takes_its_key_from_a_variable(load, shop_file, model, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    path = shop_file(model="mock", endpoint="own", embedder="openai:e", embedder_endpoint="own")
    runtime = load(path, endpoints={"own": (model.url, "OWN_KEY")})
    assert "key variable is not set" in runtime.route(WHERE).error
    monkeypatch.setenv("OWN_KEY", "sk-own")
    assert runtime.route(WHERE).outcome == "call"
    assert {each.path for each in model.requests} == {"/v1/embeddings", "/v1/chat/completions"}
    assert {each.headers["authorization"] for each in model.requests} == {"Bearer sk-own"}


def test_a_failing_model_is_an_outcome_unless_a_fallback_is_wanted(load, shop_file, model):
    model.answer, path = lambda request: http_error(500), shop_file(model="mock")
    turn = load(path).route(WHERE)
    assert (turn.outcome, turn.run()) == ("error", [])
    assert turn.error.startswith("server_failed")
    turn = load(path, fallback=True).route(WHERE)
    assert (turn.outcome, turn.router) == ("call", "built-in")


def test_with_no_model_server_set_the_error_says_what_to_set(load, shop_file):
    assert "OPENAI_API_KEY" in load(shop_file(model="mock")).route(WHERE).error


def test_an_agents_own_loop_hands_over_its_clients_objects(runtime, model):
    handle(runtime, track_parcel="In the van.")
    model.answer = lambda request: tool_call("track_parcel", order="A-1042")
    messages = said(WHERE)
    with openai.OpenAI(api_key="none") as client:
        reply = client.chat.completions.create(model="m", messages=messages, tools=runtime.tools())
    messages.append(reply.choices[0].message)
    [result] = runtime.record(messages, reply.choices[0].message.tool_calls).run()
    assert result.result == "In the van."


def test_other_vendors_calls_and_broken_ones_each_get_a_result(runtime):
    handle(runtime, track_parcel="In the van.")
    calls = [
        {"type": "tool_use", "name": "track_parcel", "input": {"order": "A-1042"}},
        {"type": "function_call", "name": "track_parcel", "arguments": '{"order": "A-1042"}'},
        ("track_parcel", '{"order": '),
        ("track_parcel", "[1]"),
        ("invented", None),
    ]
    codes = [each.meta.get("code") for each in runtime.record(WHERE, calls).run()]
    assert codes == [None, None, "S1002", "S1002", "S4001"]


@pytest.mark.parametrize(
    ("messages", "cause"),
    [([], "messages"), ([{"role": "system", "content": "Hi"}], "from the user"), (["Hi"], "role")],
)
def test_what_is_not_a_conversation_is_refused_with_the_cause(runtime, messages, cause):
    with pytest.raises(ValueError, match=cause):
        runtime.route(messages)


def test_a_skill_with_only_instructions_is_put_to_the_releases_model(load, shop_file, model):
    model.answer, runtime = lambda request: plain_text("Roses\0."), load(shop_file(model="mock"))
    result = call(runtime, "write_poem", "A poem on {{topic}} rain", topic="{{topic}} rain")
    assert (result.result, result.meta["status"]) == ("Roses�.", "ok")
    [request] = model.requests
    assert request.system.startswith("Write a poem about {{topic}} rain. Keep {{order id}} and {{7")
    assert "tools" not in request.body
    model.answer = lambda request: http_error(400)
    assert call(runtime, "write_poem").meta["code"] == "S2001"


def test_with_no_model_the_prompt_is_handed_to_the_agent(runtime):
    result = call(runtime, "write_poem", "A poem on rain", topic="rain")
    assert (result.meta["status"], result.summary) == ("prompt", "")
    assert result.result.startswith("Write a poem about rain.")
