import random
from contextlib import suppress

import pytest

from skills_app.core.routing.answers import Unreadable, read_choice
from skills_app.core.routing.protocols import Reply, ToolCall

SHOWN = {"check_stock", "shop.hours"}
ITEM = '{"item": "kettles"}'
CALL = f'{{"name": "check_stock", "arguments": {ITEM}}}'
WRITTEN = [
    f"Let me look.\n```json\n{CALL}\n```",
    f"[{CALL}]",
    f"[TOOL_CALLS][{CALL}]",
    f"[TOOL_CALLS]check_stock[ARGS]{ITEM}",
    f"<|python_tag|>{CALL.replace('arguments', 'parameters')}<|eom_id|>",
    f'{{"tool_calls": [{{"type": "function", "function": {CALL}}}]}}',
    "{'name': 'check_stock', 'arguments': {'item': 'kettles',}}",
    f"<tool_call>{CALL}",
    f"<function=check_stock>{ITEM}</function>",
    "<tool_call>\n<function=check_stock>\n<parameter=item>\nkettles\n</parameter>\n</function>",
    '<invoke name="check_stock"><parameter name="item">kettles</parameter></invoke>',
    "<tool_call>check_stock\n<arg_key>item</arg_key><arg_value>kettles</arg_value></tool_call>",
    f"<｜tool▁call▁begin｜>function<｜tool▁sep｜>check_stock\n```json\n{ITEM}\n```",
    f"<|tool_call_begin|>functions.check_stock:0<|tool_call_argument_begin|>{ITEM}",
    f"<|channel|>commentary to=functions.check_stock <|constrain|>json<|message|>{ITEM}<|call|>",
    '[check_stock(item="kettles")]',
    'I will look.\n```tool_code\nprint(default_api.check_stock(item="kettles"))\n```',
]


def calls(content="", *made):
    reply = Reply(content=content, tool_calls=[ToolCall(name=n, arguments=a) for n, a in made])
    return [(call.skill, call.arguments) for call in read_choice(reply, "tools", SHOWN).calls]


@pytest.mark.parametrize("content", WRITTEN)
def test_a_call_written_in_the_text_is_read(content):
    assert calls(content) == [("check_stock", {"item": "kettles"})]


@pytest.mark.parametrize("each", [CALL, f"<tool_call>{CALL}</tool_call>", WRITTEN[3], WRITTEN[8]])
def test_several_written_calls_are_all_read(each):
    assert len(calls(f"{each}\n{each}")) == 2


@pytest.mark.parametrize(
    "content",
    [
        "I could use check_stock (our stock list), if you name an item.",
        'Your details are {"name": "Ann", "city": "Oslo"}.',
        "Write {name} or <b>name</b>, as in print(name).",
    ],
)
def test_words_for_the_user_are_no_call(content):
    assert calls(content) == []


@pytest.mark.parametrize(
    "content",
    [
        "<tool_call></tool_call>",
        f"<tool_call>{CALL}</tool_call><tool_call>and the hours</tool_call>",
        "<function=check_stock><parameter=item>kett",
        "<function=check_stock>kettles</function>",
        "[TOOL_CALLS] check the stock",
        "check_stock(kettles)",
        '{"name": "check_stock", "arguments": "kettles"}',
        '{"name": "check_stock", "arguments": {"count": NaN}}',
    ],
)
def test_a_call_that_cannot_be_read_is_never_no_skill(content):
    with pytest.raises(Unreadable):
        calls(content)


@pytest.mark.parametrize(
    ("name", "skill"),
    [
        ("functions.shop.hours", "shop.hours"),
        ("default_api:check_stock", "check_stock"),
        ("check_stock<|channel|>commentary", "check_stock"),
        ("warehouse.check_stock", "warehouse.check_stock"),
    ],
)
def test_only_a_models_own_wrapping_is_taken_off_a_name(name, skill):
    assert calls("", (name, "")) == [(skill, {})]


def test_a_wrapper_with_no_call_in_it_is_unreadable():
    with pytest.raises(Unreadable):
        calls("", ("multi_tool_use.parallel", '{"tool_uses": []}'))


def test_any_splice_of_calls_is_read_or_unreadable():
    chance = random.Random(1)
    for _ in range(1500):
        first, second = chance.choices(WRITTEN, k=2)
        content = first[: chance.randrange(len(first))] + second[chance.randrange(len(second)) :]
        with suppress(Unreadable):
            assert calls(content) or "<tool_call>" not in content
