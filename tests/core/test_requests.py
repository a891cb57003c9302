"""What a chat model is sent, for either way."""

import random
from datetime import date

import pytest

from skills_app.core.catalogue import Catalogue, RouterSettings
from skills_app.core.conversation import Conversation, Message, ToolCall
from skills_app.core.routing.router import Router
from skills_app.core.routing.transcript import transcript
from skills_app.core.skill import Definition, Skill, Wording
from skills_app.providers.chat import OpenAIChat
from skills_app.providers.server import ModelServer as Address
from skills_app.wire.tool_lists import tool_list
from skills_app.wire.traces import Spoken
from tests.support.model_server import ModelServer, tool_calls
from tests.support.tool_steps import LOOKED_UP, called, result, user

SKILLS = tuple(
    Skill(name=name, definition=Definition(wording=Wording(summary=name), **fields))
    for name, fields in {
        "track_parcel": {"examples": [{"user": "Where is it?"}], "extra": {"strict": True}},
        "cancel_order": {"priority": 5, "exclusive_with": ["track_parcel"]},
    }.items()
)
OWN = {"role": "system", "content": "The conversation's own."}
SET = {"role": "system", "content": "The assistant's.\n"}


class Unusable:
    def __getattr__(self, name):
        raise AssertionError("No embedder is needed.")


def routed(messages, way="tools", **settings):
    router = RouterSettings(model="mock", **settings)
    catalogue = Catalogue(skills=SKILLS, router=router, way=way)
    conversation = Spoken(messages=messages).conversation(date(2026, 1, 2))
    with ModelServer(lambda _: tool_calls(("track_parcel", {}), ("cancel_order", {}))) as server:
        chat = OpenAIChat(Address(base_url=server.url))
        router = Router(catalogue, Unusable() if way == "tools" else None, chat)
        decision = router.route(conversation)
    [request] = server.requests
    return request.body, decision


def test_the_way_tools_adds_nothing_to_the_request_and_takes_the_calls_as_they_come():
    body, decision = routed(LOOKED_UP, top_k=1, style="json", request_fields={"seed": 1})
    tools = tool_list(Catalogue(skills=SKILLS), "openai")
    assert body == {"model": "mock", "messages": LOOKED_UP, "tools": tools, "seed": 1}
    assert [call.skill for call in decision.calls] == ["track_parcel", "cancel_order"]


@pytest.mark.parametrize(
    ("prompt", "given", "sent"),
    [
        ("", [OWN, user("Hi")], [OWN, user("Hi")]),
        (SET["content"], [user("Hi")], [SET, user("Hi")]),
        (SET["content"], [OWN, user("Hi"), OWN], [SET, user("Hi"), OWN]),
    ],
)
def test_the_assistants_prompt_replaces_only_the_first_system_message(prompt, given, sent):
    assert routed(given, system_prompt=prompt)[0]["messages"] == sent


def test_the_consoles_router_sends_real_calls_and_never_ends_on_the_assistant():
    body, _ = routed([*LOOKED_UP, {"role": "assistant", "content": "One moment."}], way="route")
    assert body["messages"][1:] == LOOKED_UP


def test_calls_that_are_listed_apart_go_out_together_with_their_own_results():
    one, two = ("a", "track_parcel", {"n": 1}), ("b", "track_parcel", {"n": 2})
    results = [result("b", "Second"), result("a", "First")]
    body, _ = routed([user("Hi"), called(one), called(two), *results])
    assert body["messages"] == [user("Hi"), called(one, two), *results]


def test_whatever_was_recorded_each_call_is_followed_by_its_result_and_none_is_lost():
    chance = random.Random(1)

    def message(number):
        role = chance.choice(["user", "assistant", "assistant", "tool", "tool", "system"])
        ids = chance.choices(["", "a", "b"], k=chance.randrange(3) * (role == "assistant"))
        return Message(
            role=role,
            content=chance.choice(["", "Words"]) if role == "assistant" else str(number),
            tool_calls=[ToolCall(name="track_parcel", arguments="{}", id=id) for id in ids],
            tool_call_id=chance.choice(["", "a", "b"]) if role == "tool" else "",
        )

    for _ in range(500):
        messages = [*Conversation.of("Hi").messages, *map(message, range(chance.randrange(8)))]
        sent, waiting = transcript(messages), []
        for each in sent:
            if each["role"] == "tool":
                waiting.remove(each["tool_call_id"])
            else:
                assert not waiting
                waiting = [call["id"] for call in each.get("tool_calls", ())]
                assert all(waiting)
                assert each["content"] or waiting
        assert not waiting
        assert sent[-1]["role"] != "assistant"
        given = [each.content for each in messages if each.content.isdigit()]
        assert [each["content"] for each in sent if str(each["content"]).isdigit()] == given
