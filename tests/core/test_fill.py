import pytest

from skills_app.core.origins.fill import fill_arguments
from skills_app.core.skill import Definition, Example
from tests.core.chats import chat


def skill(**properties):
    return Definition(parameters={"type": "object", "properties": properties})


DATE = {"type": "string", "format": "date"}
ORDER = skill(
    order_id={"type": "string", "pattern": "^[A-Z]-[0-9]{4}$"},
    email={"type": "string", "format": "email"},
    phone={"type": "string"},
    shipping={"enum": ["standard", "express"]},
    quantity={"type": "integer", "minimum": 1, "maximum": 20},
    gift_wrap={"type": "boolean", "description": "是否礼品包装"},
    day=DATE,
    time={"type": "string", "pattern": r"^\d{2}:\d{2}$"},
    note={"type": "string"},
)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Where is a-1042?", {"order_id": "A-1042"}),
        ("Order A 1042, please", {"order_id": "A-1042"}),
        ("订单Ａ１０４２到哪了", {"order_id": "A-1042"}),
        ("Write to Ann@shop.com.", {"email": "ann@shop.com"}),
        ("电话139 1234 5678", {"phone": "13912345678"}),
        ("I need three shirts asap", {"quantity": 3, "shipping": "express"}),
        ("买两件，加急，不用包装", {"quantity": 2, "shipping": "express", "gift_wrap": False}),
        ("Can you gift-wrap it?", {"gift_wrap": True}),
        ("Tomorrow at 3 pm", {"day": "2025-03-13", "time": "15:00"}),
        ("下周三晚上七点半", {"day": "2025-03-19", "time": "19:30"}),
        ("I need it delivered on the 20th", {"day": "2025-03-20"}),
        ("I ordered it on Monday", {"day": "2025-03-10"}),
        ("A-1042, no, sorry, A-1024", {"order_id": "A-1024"}),
        ("Not express, standard", {"shipping": "standard"}),
    ],
)
def test_what_the_schema_gives_a_shape_is_filled(message, expected):
    assert fill_arguments(ORDER, chat(message)) == expected


@pytest.mark.parametrize(
    "message",
    [
        "Where is my order?",
        "A-1042 or A-1043",
        "Express or standard?",
        "I don't want express",
        "A quick question, no rush",
        "Come at 7",
        "Come on 3/4",
        "Some time next week",
        "Send 50 shirts",
        "Send 2 or 3 shirts",
        "Send 2-3 shirts",
        "I waited 3 days",
        "It is a gift",
        "Is gift wrap free?",
        "帮我查一下",
        "帮我查一个订单",
    ],
)
def test_what_is_unsure_is_left_out(message):
    assert fill_arguments(ORDER, chat(message)) == {}


def test_the_latest_message_wins_and_earlier_ones_still_count():
    turns = chat("2 shirts for A-1042, express", "By tomorrow?", "Make it 3, and not express")
    assert fill_arguments(ORDER, turns) == {"order_id": "A-1042", "quantity": 3}


def test_a_short_reply_answers_the_assistants_question():
    assert fill_arguments(ORDER, chat("How many?", "4")) == {"quantity": 4}
    assert fill_arguments(ORDER, chat("Shall I gift-wrap it?", "No")) == {"gift_wrap": False}


@pytest.mark.parametrize(
    ("example", "message", "expected"),
    [
        ("A-1042", "Where is b2210?", "B-2210"),
        ("ORD-1042", "Not on COD-1234 but ord-5678", "ORD-5678"),
        ("00123", "Order 00456 cost $12345", "00456"),
        ("A-1042", "Ring 07700 900123", None),
    ],
)
def test_a_code_is_told_by_the_shape_of_the_examples(example, message, expected):
    examples = (Example(user="", params={"order_id": example}),)
    definition = skill(order_id={"type": "string"}).replace(examples=examples)
    assert fill_arguments(definition, chat(message)).get("order_id") == expected


@pytest.mark.parametrize(
    ("name", "schema", "message", "expected"),
    [
        ("weight", {"x-unit": "g"}, "来两斤", 1000),
        ("weight", {}, "5 lb", None),
        ("duration_minutes", {}, "an hour and a half", 90),
        ("amount", {}, "Refund $19.99", 19.99),
        ("amount", {"x-unit": "CNY"}, "Refund $19.99", None),
        ("price", {}, "50到100元", None),
        ("discount", {"x-unit": "%"}, "打八折", 20),
        ("discount", {"maximum": 1}, "15% off", 0.15),
        ("discount", {}, "15% off", None),
        ("party_size", {}, "A table for four at 7 pm", 4),
    ],
)
def test_numbers_are_given_in_the_parameters_unit(name, schema, message, expected):
    definition = skill(**{name: {"type": "number", **schema}})
    assert fill_arguments(definition, chat(message)).get(name) == expected


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["From 3 May to 6 May"], {"start_date": "2025-05-03", "end_date": "2025-05-06"}),
        (["5月3日到6日"], {"start_date": "2025-05-03", "end_date": "2025-05-06"}),
        (["April 1-April 30 2023"], {"start_date": "2023-04-01", "end_date": "2023-04-30"}),
        (["What is the end date?", "6 May"], {"end_date": "2025-05-06"}),
        (["6 May"], {}),
    ],
)
def test_two_parameters_of_a_kind_are_told_apart_by_the_words_before(turns, expected):
    assert fill_arguments(skill(start_date=DATE, end_date=DATE), chat(*turns)) == expected


def test_a_list_takes_every_option_named():
    definition = skill(colours={"type": "array", "items": {"enum": ["red", "blue", "green"]}})
    filled = fill_arguments(definition, chat("Red and 蓝色, not green"))
    assert filled == {"colours": ["red", "blue"]}


def test_a_pattern_that_would_never_finish_fills_nothing():
    definition = skill(code={"type": "string", "pattern": r"^(\d|\d\d|\d\d\d)+(?=x)\1$"})
    assert fill_arguments(definition, chat(" ".join(["1" * 39 + "a"] * 20))) == {}
