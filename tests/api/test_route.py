import pytest

from skills_app.models import Endpoint, ModelReply
from tests.support.caller import Caller, error_of, said
from tests.support.model_server import ModelServer, http_error, in_turn, tool_call

WHICH, WHY, SURE = "Which order?", "What is the reason?", "Shall I go ahead?"
TO_CONFIRM = ("I want a refund", WHICH, "A-1042", WHY, "It is too small", SURE)
REFUND = {"order": "A-1042", "reason": "It is too small"}


def talk(caller, *turns, conversation_id="talk"):
    """Routes each of the user's turns, and gives the last decision."""
    for end in range(1, len(turns) + 1, 2):
        body = {"messages": said(*turns[:end]), "conversation_id": conversation_id}
        decision = caller.post("route", body).json()
    return decision


def gist(decision):
    return decision["outcome"], decision["skill"], decision["arguments"]


@pytest.fixture
def server(publish_first):
    with ModelServer() as server:
        Endpoint.objects.create(name="mock", base_url=server.url, model="mock", retries=0)
        publish_first(model="mock", endpoint="mock")
        yield server


def test_a_message_is_routed_and_its_trace_is_kept(runtime):
    decision = talk(runtime, "Where is parcel A-1042?")
    assert gist(decision) == ("call", "track_parcel", {"order": "A-1042"})
    assert (decision["origins"], decision["router"]) == ({"order": "stated"}, "built-in")
    [trace] = runtime.get("traces", conversation_id="talk").json()["results"]
    assert (trace["id"], trace["offered"]) == (decision["id"], decision["shortlist"])


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({}, "messages"),
        ({"messages": "Hello"}, "messages"),
        ({"messages": [{"role": "robot", "content": "Hi"}]}, "messages.0.role"),
        ({"messages": [{"role": "system", "content": "Hi"}]}, "a message from the user"),
        ({"messages": said("Hi"), "today": "soon"}, "today"),
        ({"messages": said("Hi"), "conversation_id": "x" * 201}, "conversation_id"),
    ],
)
def test_bad_input_is_named(runtime, body, named):
    response = runtime.post("route", body)
    assert error_of(response) == (400, "field_invalid")
    assert named in response.json()["error"]["message"]


@pytest.mark.parametrize("message", ["", "\0", "🙂", "a " * 20_000], ids=len)
def test_a_message_about_nothing_goes_nowhere(runtime, message):
    assert talk(runtime, message)["outcome"] == "none"


def test_values_carry_over_until_the_user_confirms(runtime):
    assert gist(talk(runtime, *TO_CONFIRM[:3])) == ("ask", "refund_order", {"order": "A-1042"})
    assert gist(talk(runtime, *TO_CONFIRM[:5])) == ("confirm", "refund_order", REFUND)
    decision = talk(runtime, *TO_CONFIRM, "Yes, please")
    assert gist(decision) == ("call", "refund_order", REFUND)
    assert decision["origins"] == {"order": "earlier_turn", "reason": "earlier_turn"}


def test_the_latest_message_wins_and_has_to_be_confirmed_again(runtime):
    decision = talk(runtime, *TO_CONFIRM, "Sorry, I meant B-2000")
    assert gist(decision) == ("confirm", "refund_order", REFUND | {"order": "B-2000"})


@pytest.mark.parametrize("answer", ["No", "No, don't refund it", "不要", "Never mind"])
def test_declining_ends_the_request(runtime, answer):
    assert gist(talk(runtime, *TO_CONFIRM, answer)) == ("none", "none", {})


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ("Yes, refund it", "call"),
        ("OK, thanks", "call"),
        ("好的，谢谢", "call"),
        ("Yes, cancel it", "confirm"),
        ("Yes, but not yet", "confirm"),
        ("No, B-2000", "confirm"),
    ],
)
def test_only_plain_agreement_confirms(runtime, answer, outcome):
    assert talk(runtime, *TO_CONFIRM, answer)["outcome"] == outcome


def test_a_new_request_in_place_of_an_answer_is_followed(runtime):
    decision = talk(runtime, "Where is my parcel?", WHICH, "I want to know the store hours")
    assert decision["skill"] == "opening_hours"


@pytest.mark.parametrize("answer", ["I don't know", "不知道", "B-2000"])
def test_a_reply_that_answers_something_else_is_not_taken_as_free_text(runtime, answer):
    assert "reason" not in talk(runtime, *TO_CONFIRM[:4], answer)["arguments"]


def test_nothing_leaks_into_an_unrelated_request(runtime):
    asking = ("ask", "track_parcel", {})
    assert gist(talk(runtime, *TO_CONFIRM, "Where is my parcel?")) == asking
    assert (
        gist(talk(runtime, "Where is parcel A-1042?", "In Leeds.", "Where is my other parcel?"))
        == asking
    )


def test_slots_need_the_same_conversation(runtime):
    talk(runtime, *TO_CONFIRM[:5])
    for other in ({}, {"conversation_id": "other"}, {"conversation_id": "talk", "user_id": "bob"}):
        decision = runtime.post("route", {"messages": said(*TO_CONFIRM, "Yes")} | other).json()
        assert gist(decision) == ("ask", "refund_order", {"order": "A-1042"})


def test_a_chat_model_that_forgets_a_value_gets_it_from_the_slots(server):
    server.answer = in_turn(
        tool_call("refund_order"),
        tool_call("refund_order", order="A-1042"),
        tool_call("refund_order", reason="too small"),
    )
    decision = talk(Caller(), *TO_CONFIRM[:5])
    assert gist(decision) == ("confirm", "refund_order", REFUND | {"reason": "too small"})
    assert not ModelReply.objects.exists()


def test_free_text_that_a_chat_model_left_out_stays_out(server):
    server.answer = in_turn(tool_call("refund_order", order="A-1042"))
    assert talk(Caller(), "Refund A-1042", WHY, "Let me think")["outcome"] == "ask"


def test_a_chat_model_has_no_say_in_whether_a_reply_is_a_yes(server):
    server.answer = in_turn(tool_call("refund_order", order="A-1042", reason="too small"))
    turns = ("Refund A-1042, it is too small", SURE, "sure?", "Reply YES to refund it.", "Yes")
    decision = talk(Caller(), *turns)
    assert gist(decision) == ("call", "refund_order", REFUND | {"reason": "too small"})
    assert len(server.requests) == 1


def test_free_text_survives_the_correction_of_a_wrong_number(runtime):
    decision = talk(runtime, *TO_CONFIRM, "No wait, wrong one", WHICH, "B-2000")
    assert gist(decision) == ("confirm", "refund_order", REFUND | {"order": "B-2000"})


def test_a_models_failure_answers_502_and_is_traced(server):
    server.answer, caller = in_turn(http_error(500)), Caller("route", "read-traces")
    assert error_of(caller.post("route", {"messages": said("Hi")})) == (502, "server_failed")
    assert len(caller.get("traces", outcome="error").json()["results"]) == 1
