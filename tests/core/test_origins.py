import pytest

from skills_app.core.conversation import Conversation, Message
from skills_app.core.origins.sources import find_sources
from skills_app.core.origins.values import same_value
from skills_app.core.skill import Definition, Example
from tests.core.chats import TODAY, chat

SHOP = Definition(
    parameters={
        "type": "object",
        "required": ["order_id"],
        "properties": {
            "order_id": {"type": "string", "description": "The order, e.g. B-7731"},
            "phone": {"type": "string"},
            "email": {"type": "string"},
            "city": {"type": "string"},
            "store": {"type": "string"},
            "reason": {"type": "string"},
            "price_range": {"type": "string"},
            "day": {"type": "string", "format": "date"},
            "time": {"type": "string"},
            "starts_at": {"type": "string", "format": "date-time"},
            "quantity": {"type": "integer", "default": 1},
            "weight": {"type": "number", "x-unit": "g"},
            "duration_minutes": {"type": "integer"},
            "service": {"type": "integer", "description": "1 for cleaning, 2 for ironing"},
            "price": {"type": "number"},
            "discount": {"type": "number"},
            "shipping": {"enum": ["standard", "express", "pickup"]},
            "cabin": {"enum": ["economy", "premium_economy"]},
            "account": {"enum": ["checking", "savings"]},
            "gift_wrap": {"type": "boolean", "description": "是否礼品包装"},
            "toppings": {"type": "array", "items": {"type": "string"}},
            "address": {"type": "object", "properties": {"street": {}, "town": {}}},
        },
    },
    examples=(Example(user="Where is A-1042?", params={"order_id": "A-1042"}),),
)


def source_of(name, value, *turns, today=TODAY):
    return find_sources({name: value}, chat(*turns, today=today), SHOP)[name]


@pytest.mark.parametrize(
    ("name", "value", "message", "words"),
    [
        ("order_id", "C-2210", "Where is order c 2210?", "c 2210"),
        ("order_id", "C-2210", "订单Ｃ－２２１０到哪了", "Ｃ－２２１０"),
        ("order_id", "4007", "It is four double oh seven.", "four double oh seven"),
        ("phone", "13912345678", "电话幺三九一二三四五六七八", "幺三九一二三四五六七八"),
        ("phone", "13912345678", "电话１３９ １２３４ ５６７８", "１３９ １２３４ ５６７８"),
        ("phone", "+447700900123", "Ring 07700 900123 today", "07700 900123"),
        ("email", "ann@shop.com", "It's ann at shop dot com", "ann at shop dot com"),
        ("quantity", 25, "Twenty-five boxes, please", "Twenty-five"),
        ("quantity", 12, "I need a dozen eggs", "a dozen"),
        ("quantity", 2, "帮我买两件", "两"),
        ("price", 1200, "About $1,200 or so", "$1,200"),
        ("price", 15000, "预算一万五", "一万五"),
        ("price", 500, "伍佰元整", "伍佰元"),
        ("service", 2, "I need some ironing done", "ironing"),
        ("month", 5, "On 21 May", "21 May"),
        ("duration_minutes", 2880, "The last two days", "two days"),
        ("price", 3.5, "三块五一个", "三块五"),
        ("weight", 2500, "It weighs 2.5 kg.", "2.5 kg"),
        ("weight", 2268, "It weighs 5 lb.", "5 lb"),
        ("weight", 1500, "来三斤苹果", "三斤"),
        ("duration_minutes", 90, "Book an hour and a half", "an hour and a half"),
        ("duration_minutes", 90, "大概一个半小时", "一个半小时"),
        ("discount", 0.15, "Give them 15% off", "15%"),
        ("discount", 0.15, "优惠百分之十五", "百分之十五"),
        ("discount", 0.8, "给他打八折", "八折"),
        ("discount", 15, "给他打八五折", "八五折"),
        ("price_range", "50-100元", "五十到一百块之间", "五十到一百块"),
        ("day", "2025-03-13", "Deliver it tomorrow", "tomorrow"),
        ("day", "2025-03-14", "the day after tomorrow", "day after tomorrow"),
        ("day", "2025-03-21", "Make it next Friday", "next Friday"),
        ("day", "2025-03-26", "Call me in two weeks", "in two weeks"),
        ("day", "2025-04-02", "I leave on the 2nd", "2nd"),
        ("day", "2025-05-21", "On May twenty-first", "May twenty-first"),
        ("day", "2025-03-14", "后天送到", "后天"),
        ("day", "2025-03-19", "下周三三点", "下周三"),
        ("day", "2025-04-05", "四月五号出发", "四月五号"),
        ("time", "19:30", "At half past seven in the evening", "half past seven in the evening"),
        ("time", "16:45", "Say quarter to 5 pm", "quarter to 5 pm"),
        ("time", "15:30", "明天下午三点半见", "下午三点半"),
        ("shipping", "express", "I need it as soon as possible", "as soon as possible"),
        ("shipping", "express", "麻烦加急", "加急"),
        ("shipping", "pickup", "I'll collect it", "collect"),
        ("cabin", "premium_economy", "Premium Economy, please", "Premium Economy"),
        ("gift_wrap", True, "Please wrap it", "wrap"),
        ("gift_wrap", False, "No need to wrap it", "wrap"),
        ("gift_wrap", False, "不用包装", "包装"),
        ("city", "Los Angeles", "Fly me to LA", "LA"),
        ("city", "Manchester", "I live in Manchster", "Manchster"),
        ("city", "北京市", "寄到北京", "北京"),
    ],
)
def test_a_value_said_in_another_form_is_stated_and_points_at_its_words(
    name, value, message, words
):
    source = source_of(name, value, message)
    assert source.origin == "stated"
    assert [message[span.start : span.end] for span in source.spans] == [words]
    assert source.converted


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [("city", "York", "To york, please"), ("price", 20, "It was $20"), ("city", "上海", "去上海")],
)
def test_a_value_as_typed_is_not_marked_converted(name, value, message):
    source = source_of(name, value, message)
    assert (source.origin, source.converted) == ("stated", False)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("quantity", 3, "My number is 13912345678"),
        ("quantity", 3, "Call +33 3 12 34 56 78"),
        ("quantity", 3, "我的电话是一三九一二三四五六七八"),
        ("quantity", 3, "Deliver on 3 May at 3 pm"),
        ("quantity", 3, "It cost $3"),
        ("quantity", 3, "送到三里屯"),
        ("quantity", 2, "The second one"),
        ("quantity", 2, "第二个"),
        ("city", "Iceland", "Ireland"),
        ("store", "Paul Miller", "At 3 PM"),
        ("shipping", "express", "No rush"),
        ("shipping", "express", "不需要加急"),
        ("order_id", "C-221", "Order C-2210"),
        ("order_id", "C-2211", "Order C-2210"),
        ("order_id", "900123", "Ring 07700 900123"),
        ("phone", "13912345679", "13912345678"),
        ("email", "ann@shop.com", "joann@shop.com"),
        ("weight", 2, "It weighs 2 kg"),
        ("day", "2025-03-14", "Deliver it tomorrow"),
        ("day", "2025-03-19", "这周三"),
        ("time", "07:00", "At 7 pm"),
        ("discount", 0.7, "打八折"),
        ("cabin", "economy", "Premium economy"),
        ("account", "checking", "Check my balance"),
        ("gift_wrap", True, "Don't wrap it"),
        ("gift_wrap", True, "Yes"),
        ("city", "York", "I live in Yorkshire"),
        ("city", "南京", "寄到北京"),
        ("store", "Hilton Garden Inn", "The Hilton Airport Hotel"),
        ("price_range", "100元以上", "100元以下"),
    ],
)
def test_a_likeness_is_not_a_source(name, value, message):
    assert source_of(name, value, message).origin == "inferred"


def test_a_number_word_that_counts_nothing_leaves_the_default():
    assert source_of("quantity", 1, "The blue one, for a one-way trip").origin == "default"
    assert source_of("quantity", 1, "帮我查一下").origin == "default"


def test_each_speaker_gives_its_own_origin():
    said = {"system": "Customer: ann@shop.com", "tool": '{"order": "C-2210"}'}
    others = [Message(role=role, content=text) for role, text in said.items()]
    turns = chat("I'm in York", "C-2210 can go express to York.", "Fine, tomorrow").messages
    arguments = {
        "day": "2025-03-13",
        "city": "York",
        "shipping": "express",
        "email": "ann@shop.com",
        "order_id": "C-2210",
        "quantity": 1,
        "price": 40,
    }
    sources = find_sources(arguments, Conversation(messages=(*others, *turns), today=TODAY), SHOP)
    assert [(each.origin, [span.message for span in each.spans]) for each in sources.values()] == [
        ("stated", [4]),
        ("earlier_turn", [2]),
        ("assistant", [3]),
        ("context", [0]),
        ("context", [1]),
        ("default", []),
        ("inferred", []),
    ]


def test_a_relative_date_needs_the_conversations_date():
    assert source_of("day", "2025-03-13", "tomorrow", today=None).origin == "inferred"
    assert source_of("day", "2025-03-13", "13 March", today=None).origin == "stated"


def test_a_date_and_a_time_may_be_said_apart():
    turns = ("Tomorrow", "When?", "3 pm")
    assert source_of("starts_at", "2025-03-13T15:00:00", *turns).origin == "earlier_turn"
    assert source_of("starts_at", "2025-03-13T16:00:00", *turns).origin == "inferred"


@pytest.mark.parametrize(
    ("question", "answer", "value"),
    [
        ("Shall I gift-wrap it?", "Yes please", True),
        ("Shall I gift-wrap it?", "No thanks", False),
        ("需要包装吗？", "好的", True),
        ("需要包装吗？", "不用了", False),
    ],
)
def test_yes_and_no_answer_the_assistants_question(question, answer, value):
    assert source_of("gift_wrap", value, question, answer).origin == "stated"
    assert source_of("gift_wrap", not value, question, answer).origin != "stated"


def test_a_reason_may_be_in_the_models_own_words():
    message = "The screen was cracked when it arrived"
    assert source_of("reason", "arrived with cracked screen", message).origin == "stated"
    assert source_of("reason", "found it cheaper elsewhere", message).origin == "inferred"


def test_a_list_is_as_weak_as_its_weakest_item():
    source = source_of("toppings", ["olives", "香菜", "ham"], "Olives, 还有香菜")
    assert source.origin == "inferred"
    assert [part.origin for part in source.parts.values()] == ["stated", "stated", "inferred"]


def test_an_object_has_a_source_for_each_key():
    address = {"street": "4 Mill Road", "town": "York", "flat": None}
    source = source_of("address", address, "I'm in York", "Where?", "4 Mill Rd")
    assert source.origin == "earlier_turn"
    assert source.parts["street"].origin == "stated"


@pytest.mark.parametrize(
    ("name", "old", "new", "turns"),
    [
        ("city", "Leeds", "York", ["Send it to Leeds... no, sorry, York"]),
        ("city", "Leeds", "York", ["Not Leeds, York"]),
        ("city", "Leeds", "York", ["Send it to Leeds", "To Leeds?", "Actually, send it to York"]),
        ("city", "北京", "上海", ["不是北京，是上海"]),
        ("city", "北京", "上海", ["寄到北京", "好的", "不对，改成上海"]),
        ("quantity", 2, 3, ["2 shirts, no, make it 3"]),
        ("quantity", 2, 3, ["2 shirts", "Two?", "No, that's wrong. I want 3"]),
        ("quantity", 2, 3, ["买两件", "好的", "改成三件"]),
        ("order_id", "C-2210", "C-2201", ["Order C-2210", "Thanks", "Sorry, I meant C-2201"]),
        ("day", "2025-03-13", "2025-03-14", ["Tomorrow", "Booked", "Friday instead"]),
        ("shipping", "express", "standard", ["Express", "That costs more", "Standard then"]),
        ("gift_wrap", True, False, ["Wrap it", "Sure", "Actually, don't wrap it"]),
    ],
)
def test_a_value_that_was_corrected_is_not_stated(name, old, new, turns):
    stale = source_of(name, old, *turns)
    assert (stale.origin, stale.corrected) == ("inferred", True)
    assert source_of(name, new, *turns).origin == "stated"


@pytest.mark.parametrize(
    ("name", "value", "later"),
    [
        ("city", "Leeds", "No, thanks"),
        ("city", "Leeds", "Actually, make it Friday"),
        ("city", "Leeds", "Can you move the delivery to Friday?"),
        ("city", "Leeds", "Yes, make that booking."),
        ("city", "Leeds", "Sorry, to there please"),
        ("city", "Leeds", "帮我改寄过来吧"),
        ("city", "Leeds", "改送到那边"),
        ("day", "2025-03-13", "I'll be back on the 20th"),
        ("order_id", "C-2210", "Sorry, also C-2211"),
        ("quantity", 2, "No, I'm fine. Is there one nearby?"),
    ],
)
def test_not_every_no_is_a_correction(name, value, later):
    first = "Send 2 shirts from C-2210 to Leeds tomorrow"
    assert source_of(name, value, first, "Anything else?", later).origin == "earlier_turn"


@pytest.mark.parametrize("value", ["A-1042", "B-7731"])
def test_a_value_copied_from_the_skills_example_is_inferred(value):
    source = source_of("order_id", value, "Where is my order?")
    assert (source.origin, source.from_example) == ("inferred", True)
    assert not source_of("order_id", value, f"Where is {value}?").from_example


@pytest.mark.parametrize("value", ["N/A", "<order id>", "order_id", "XXXX", "未知", "12345"])
def test_a_placeholder_is_marked(value):
    source = source_of("order_id", value, "Where is my order?")
    assert (source.origin, source.placeholder) == ("inferred", True)


@pytest.mark.parametrize(("rules", "is_placeholder"), [({}, False), ({"minLength": 1}, True)])
def test_the_schema_decides_whether_empty_text_is_a_placeholder(rules, is_placeholder):
    schema = {"properties": {"note": {"type": "string"} | rules}, "required": ["note"]}
    found = find_sources({"note": ""}, Conversation.of("Clear it."), Definition(parameters=schema))
    assert found["note"].placeholder == is_placeholder


def test_a_value_that_looks_made_up_is_real_when_the_user_said_it():
    assert not source_of("order_id", "12345", "Order 12345").placeholder


def test_values_are_the_same_but_for_spelling_and_order():
    assert same_value({"a": [1, "Ｙork "], "b": "2"}, {"b": 2.0, "a": ["york", 1]})
    assert not same_value("00123", 123)
    assert not same_value(True, 1)
