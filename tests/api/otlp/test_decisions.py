import json
from datetime import UTC, datetime

import pytest

from skills_app.i18n import say
from tests.api.otlp.spans import TOOLS, WHERE, call, chat, failed, gaps, run, span, stored, text

WORDS = {"type": "text", "content": "Hello."}
RESULT = {"type": "tool_call_response", "id": "c0", "response": {"order": "B-2000"}}
NO_CONTENT = {"gen_ai.input.messages": None, "gen_ai.output.messages": None}


def after_a_result(role="tool"):
    asked = {"role": "assistant", "parts": [call()]}
    return [text("user", WHERE), asked, {"role": role, "parts": [RESULT]}]


def outcomes():
    return [trace.outcome for trace in stored()]


@pytest.mark.parametrize("role", ["tool", "user"])
def test_after_a_tools_result_only_a_further_call_is_a_decision(sender, role):
    messages = after_a_result(role)
    refund = call("refund_order", order="B-2000")
    sender.send(chat(1, WORDS, messages=messages), chat(2, refund, messages=messages))
    [trace] = stored()
    assert (trace.skill, trace.exchange.conversation.latest) == ("refund_order", WHERE)
    assert trace.exchange.decision.origins == {"order": "context"}


def test_words_in_answer_to_the_user_chose_no_skill(sender):
    sender.send(chat(1, WORDS, messages=[*after_a_result(), text("user", "Thanks")]))
    [trace] = stored()
    assert (trace.outcome, trace.exchange.decision.reply) == ("none", "Hello.")


def test_a_call_that_offered_no_skills_is_not_routing(sender):
    hosted = [{"type": "web_search", "name": "web_search"}]
    down = chat(3, tools=None, more={"gen_ai.output.messages": None}, status=failed("Down"))
    assert sender.send(chat(1, WORDS, tools=None), chat(2, WORDS, tools=hosted), down) is None
    assert (stored(), gaps()) == ([], {"shop": ""})


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        (chat(1, call() | {"arguments": '{"order": "A-'}), "track_parcel"),
        (
            chat(1, {"type": "reasoning"}, more={"gen_ai.response.finish_reasons": ["length"]}),
            "length",
        ),
        (chat(1, WORDS, more={"error.type": "timeout"}), "timeout"),
    ],
)
def test_an_answer_that_cannot_be_used_is_an_error(sender, sent, said):
    sender.send(sent)
    [trace] = stored()
    assert (trace.outcome, trace.succeeded) == ("error", None)
    assert said in say(trace.exchange.decision.error)


def test_of_rival_answers_the_first_is_the_decision(sender):
    rivals = [{"parts": [call("opening_hours")]}, {"parts": [call()]}]
    sender.send(chat(1, more={"gen_ai.output.messages": rivals, "gen_ai.request.choice.count": 2}))
    assert [each.skill for each in stored()[0].exchange.decision.calls] == ["opening_hours"]


def test_wording_that_differs_from_the_live_release_is_flagged(sender):
    sender.send(chat(1), chat(2, tools=[TOOLS[0] | {"description": "Does it all."}, TOOLS[1]]))
    found = [(trace.release_number, trace.exchange.drifted) for trace in stored()]
    assert found == [(1, ()), (None, ("track_parcel",))]


def test_tomorrow_is_counted_from_the_day_in_the_consoles_zone(sender, settings):
    settings.TIME_ZONE = "Asia/Shanghai"
    evening = int(datetime(2026, 3, 1, 20, tzinfo=UTC).timestamp()) * 10**9
    sender.send(chat(1, startTimeUnixNano=evening))
    assert stored()[0].exchange.conversation.today.isoformat() == "2026-03-02"


def test_flattened_messages_keep_their_order_and_other_providers_tools_are_read(sender):
    tool = {"name": "track_parcel", "description": "Tracks.", "input_schema": {"type": "object"}}
    attributes = {
        "openinference.span.kind": "LLM",
        "llm.tools.0.tool.json_schema": json.dumps(tool),
        "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "web_search_call",
        "llm.output_messages.1.message.content": "No idea.",
    }
    for number in (10, 2):
        prefix = f"llm.input_messages.{number}.message"
        attributes[f"{prefix}.role"] = "user"
        attributes[f"{prefix}.contents.0.message_content.text"] = f"Number {number}"
    sender.send(span(1, attributes))
    [trace] = stored()
    assert (trace.outcome, trace.exchange.conversation.latest) == ("none", "Number 10")
    assert trace.exchange.tools[0].parameters == {"type": "object"}


def test_a_gap_is_a_warning_and_lasts_until_a_span_shows_it_closed(sender):
    warning = sender.send(chat(1, more=NO_CONTENT))
    assert (warning["rejectedSpans"], gaps()) == ("0", {"shop": "content"})
    assert "span_only" in warning["errorMessage"]
    sender.send(run(2))
    assert gaps() == {"shop": "content"}
    sender.send(chat(3, WORDS, tools=None))
    assert gaps() == {"shop": ""}
    sender.send(chat(4, tools=None))
    sender.send(chat(5, WORDS, tools=None))
    sender.send(chat(6), agent="other")
    assert (gaps(), outcomes()) == ({"shop": "tools", "other": ""}, ["call", "call"])
    sender.send(chat(7))
    assert gaps()["shop"] == ""


def test_a_span_that_kept_its_content_is_stored_despite_dropped_attributes(sender):
    sender.send(chat(1, droppedAttributesCount=3))
    assert (outcomes(), gaps()) == (["call"], {"shop": "attributes"})
