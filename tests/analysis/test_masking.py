import json
import random
import re
import uuid
from datetime import date, timedelta

import phonenumbers
import pytest
from stdnum import iban

from skills_app.analysis.masking import mask, mask_id, mask_value, stand_in_value, stand_ins

MASKED = {
    "+44 7700 912345": "+44 •••• •••345",
    "+44 (0)20 7123 4567": "+44 (0)•• •••• •567",
    "07911 123456": "0•••• •••456",
    "(020) 7123 4567": "(0••) •••• •567",
    "07911123456": "0•••••••456",
    "(415) 867-5309": "(•••) •••-5309",
    "415.867.5309": "•••.•••.5309",
    "555-123-4567": "•••-•••-4567",
    "+1 415 867 5309": "+1 ••• ••• 5309",
    "4158675309": "••••••5309",
    "+33 6 12 34 56 78": "+33 • •• •• •• 78",
    "+353 87 123 4567": "+353 •• ••• ••67",
    "06 12 34 56 78": "0• •• •• •• 78",
    "06.12.34.56.78": "0•.••.••.••.78",
    "0412 345 678": "0••• ••• •78",
    "0912-345-678": "0•••-•••-•78",
    "98765 43210": "••••• •••10",
    "(11) 96123-4567": "(••) •••••-••67",
    "8 (912) 345-67-89": "• (•••) •••-••-89",
    "user@例え.テスト": "u•••@••••••",
    "иван@почта.рф": "и•••@••••••••",
    "GB82 WEST 1234 5698 7654 32": "•••• •••• •••• •••• ••54 32",
    "DE89370400440532013000": "••••••••••••••••••3000",
    "13912345678": "•••••••5678",
    "+86 139-1234-5678": "+86 •••-••••-5678",
    "１３９１２３４５６７８": "•••••••５６７８",
    "幺三九一二三四五六七八": "•••••••五六七八",
    "0755-86013388": "0•••-•••••388",
    "Ann.Lee@shop.co.uk": "A••••••@••••••••••",
    "13912345678@qq.com": "1••••••••••@••••••",
    "4111 1111 1111 1111": "•••• •••• •••• 1111",
    "5555555555554444": "••••••••••••4444",
    "3782 822463 10005": "•••• •••••• •0005",
    "11010519491231002X": "••••••••••••••••2X",
    "123-45-6789": "•••-••-••89",
    "AB 12 34 56 C": "•• •• •• 56 C",
    "AB123456C": "••••••56C",
}


@pytest.mark.parametrize("sentence", ["{}", "Use {}, please.", "我的是{}，谢谢"])
@pytest.mark.parametrize(("original", "masked"), MASKED.items())
def test_personal_details_are_hidden_but_for_a_hint(sentence, original, masked):
    assert mask(sentence.format(original)) == sentence.format(masked)


@pytest.mark.parametrize(
    "text",
    [
        "Order A-1042, 00123 and ORD-4158675309",
        "Order 112-3456789-1234567 or 2024031512345678",
        "2024-03-15 10:30, 15/03/2024, 03-15-2024 1030 and 20240315",
        "2024-03-15T10:30:00+08:00 or 1710498600000",
        "£1,299.00, $4158675309, 2500000000 and 0.4158675309",
        "SW1A 1AA, 94103-1234 and 100080",
        "Sizes 130 140 150 160",
        "二〇二四年三月十五日，订单123456789",
        "2 @ 3.50 each",
        "Order 4158675309, order number: 98765 43210, 订单号13912345678",
        "It is 403-7654321-1234567, or NO1234567890123",
        "Open 2019-2020, 1000-2000, 36 38 40 42, 250 000 000, 192.168.100.200 and 02134-1234",
        "Call me on 03/04/2024 10:30 or 01.02.2024",
        "I forgot my password. My password is wrong, and the password reset link has expired.",
        "What is a CVV? 密码忘了，密码是多少？",
    ],
)
def test_ordinary_numbers_are_left_alone(text):
    assert mask(text) == stand_ins(text) == text


def test_numbers_side_by_side_are_each_hidden():
    assert mask("13912345678,13912345679 13912345670") == "•••••••5678,•••••••5679 •••••••5670"
    assert mask("Order 10042 06 12 34 56 78") == "Order 10042 0• •• •• •• 78"
    assert mask("4111 1111 1111 1111 123") == "•••• •••• •••• 1111 123"


def test_nine_bare_digits_are_hidden_when_they_are_called_an_ssn():
    assert mask("My SSN is 123456789") == "My SSN is •••••••89"
    assert mask_value({"ssn": "123456789"}) == {"ssn": "•••••••89"}


def test_json_data_is_masked_throughout():
    value = {"to": [{"phone": 13912345678}, "a@b.cn"], "count": 3, "gift": True, "note": None}
    assert mask_value(value) == value | {"to": [{"phone": "•••••••5678"}, "a@••••"]}


@pytest.mark.parametrize("original", [each for each in MASKED if "@" not in each])
def test_a_stand_in_has_the_shape_of_its_original(original):
    made_up = stand_ins(original)
    assert made_up != original
    assert re.sub(r"\w", "_", made_up) == re.sub(r"\w", "_", original)
    assert made_up.isascii() == original.isascii()


@pytest.mark.parametrize(
    ("original", "reserved"),
    [
        ("ann@shop.com", r"user\d+@example\.com"),
        ("07911 123456", r"07700 900\d{3}"),
        ("415-867-5309", r"\d{3}-555-01\d\d"),
        ("AB123456C", r"QQ\d{6}C"),
    ],
)
def test_stand_ins_come_from_reserved_ranges(original, reserved):
    assert re.fullmatch(reserved, stand_ins(original))


def test_a_message_and_its_arguments_get_the_same_stand_ins():
    message = stand_ins("Ann@Shop.com, 139 1234 5678, 07911 123456")
    swapped = stand_in_value({"email": "ann@shop.com", "cn": 13912345678, "uk": "+447911123456"})
    assert isinstance(swapped["cn"], int)
    assert message.replace(" ", "") == "{email},{cn},{uk}".format(**swapped).replace("+44", "0")


def test_many_originals_share_a_stand_in_so_none_can_be_recovered():
    made_up = {stand_ins(str(13912340000 + each)) for each in range(3000)}
    assert 500 < len(made_up) <= 1000


def test_odd_text_keeps_its_length():
    chance = random.Random(0)
    pieces = [*'0123456789 -+().@xİß１一٣²"\\%\n\ud800', "44", "139", "ab", ".com", "1234", "0"]
    pieces += [
        "\\n",
        "\\u0130",
        "%2B",
        "%e4%bd%a0",
        "%c0%80",
        "&#64;",
        "&#11;",
        "password: ",
        "cvv ",
    ]
    pieces += ["phone ", "My name is ", "Ann", " High Street", "地址是", "王", "路", "号", "GB82"]
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randrange(30)))
        assert len(mask(text)) == len(text)
        assert len(mask_id(text)) == len(text)
        stand_ins(text)


@pytest.mark.parametrize("before", ["\n", "\t", "电话", "\u00a0"])
@pytest.mark.parametrize("original", MASKED)
def test_escapes_in_json_hide_nothing_and_stay_json(before, original):
    once = json.dumps({"note": f"{before}{original}\n"})
    assert mask(once) != once and mask(json.dumps(once)) != json.dumps(once)
    assert len(mask(once)) == len(once)
    assert json.loads(stand_ins(once))["note"].count(original) == 0


def test_links_are_read_through_their_escapes():
    link = "https://shop.example/?to=%2B447700900223&from=jane%40mail.com&tel=07700+900123"
    assert (
        mask(link)
        == "https://shop.example/?to=%2B44•••••••223&from=j•••%40••••••••&tel=0••••+•••123"
    )


def test_every_countrys_mobile_number_is_hidden_as_it_is_written_at_home():
    for region in sorted(phonenumbers.SUPPORTED_REGIONS):
        if number := phonenumbers.example_number_for_type(
            region, phonenumbers.PhoneNumberType.MOBILE
        ):
            written = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
            if sum(map(str.isdigit, written)) > 6:
                assert sum(map(str.isdigit, mask(f"Call me on {written}."))) <= 5, region


@pytest.mark.parametrize(
    ("sentence", "secret"),
    [
        ("My password is {}.", "hunter2"),
        ("the password for my account is {} and it fails", "swordfish"),
        ("Change my password to {} please", "S3cret!x"),
        ('{{"newPassword": "{}", "user": "ann"}}', "correct horse"),
        ("/login?password={}&next=home", "abc123"),
        ("密码是{}，登录不了", "abc12345"),
        ("The CVV is {}, expiry 12/27", "737"),
        ("the three digits on the back are {}", "737"),
        ("安全码：{}", "737"),
        ("Password: {}", "correct-horse-battery"),
        ("PIN {}", "4821"),
    ],
)
def test_a_stated_password_or_code_is_hidden_whole(sentence, secret):
    assert mask(sentence.format(secret)) == sentence.format("•" * len(secret))
    assert secret not in stand_ins(sentence.format(secret))


def test_an_answer_is_read_with_its_question_and_hidden_where_it_is_repeated():
    said = ["What is your password?", "hunter2", "And the CVV?", "737"]
    hidden, details = mask_value([said, {"value": "hunter2", "pin": 4821, "count": 250}])
    assert hidden[1::2] == ["•••••••", "•••"]
    assert details == {"value": "•••••••", "pin": "••••", "count": 250}


@pytest.mark.parametrize(
    "sent",
    ["wa-447700900123", "sms_13912345678_2", "u13912345678", "2024-13912345678", "wa919876543210"],
)
def test_a_number_is_hidden_inside_an_id(sent):
    assert not re.search(r"\d{5}", mask_id(sent))


def test_random_ids_are_left_alone():
    chance = random.Random(0)
    ids = [uuid.UUID(int=chance.getrandbits(128)) for _ in range(1000)]
    for sent in ["chat_1710498600000", *map(str, ids), *(f"run-{each.hex}" for each in ids)]:
        assert mask_id(sent) == sent


def test_an_ibans_stand_in_is_an_iban():
    assert iban.is_valid(stand_ins("GB82 WEST 1234 5698 7654 32"))


@pytest.mark.parametrize(
    ("sentence", "personal"),
    [
        ("Hi, my name is {} and I need help", "Jane Doe"),
        ("my name is {} and i need help", "jane doe"),
        ("Customer: {}\nTier: gold", "Siobhán McNeil"),
        ("You are helping {}.", "Priya Raman"),
        ('{{"name": "{}", "tier": "gold"}}', "Ann Hill"),
        ('{{"address": "{}"}}', "Rose Cottage, Snoring"),
        ("Send it to {}, please", "12 High Street, Leeds LS1 4AB"),
        ("It is at {}.", "975 Sunset Drive, Austin, TX 78750"),
        ("Bitte an {}", "Hauptstraße 5, 10115 Berlin"),
        ("我叫{}，想退货", "王小明"),
        ("地址是北京市{}，谢谢", "朝阳区建国路88号"),
    ],
)
@pytest.mark.parametrize("change", [stand_ins, mask])
def test_names_and_addresses_go_and_nothing_around_them(change, sentence, personal):
    before, after = sentence.format("|").split("|")
    swapped = change(before + personal + after)
    assert swapped.startswith(before) and swapped.endswith(after)
    words = set(re.findall(r"[\u4e00-\u9fff]|\w+", personal)) - {"Street", "Drive", *"区路号"}
    assert words.isdisjoint(re.findall(r"[\u4e00-\u9fff]|\w+", swapped[len(before) :]))


@pytest.mark.parametrize(
    "text",
    [
        "Customer: Where is my order?",
        "I am looking for 2 tickets on Friday, 5 minutes down the road from Leeds",
        '{"name": "Blue Kettle", "price": 30, "hotel_name": "Grand Palace", "address": "home"}',
        "我叫了外卖，帮我叫出租车，地址在哪？",
    ],
)
def test_other_words_are_left_alone(text):
    assert stand_ins(text) == mask(text) == text


def test_a_name_that_a_result_gives_is_hidden_wherever_it_is_said_but_for_its_initials():
    said = ["Book it for Mia Li, from MIA.", '{"first_name": "Mia", "last_name": "Li"}']
    assert mask_value([said, {"origin": "MIA", "for": "MIA LI"}]) == [
        ["Book it for M•• L•, from MIA.", '{"first_name": "M••", "last_name": "L•"}'],
        {"origin": "MIA", "for": "M•• L•"},
    ]


@pytest.mark.parametrize(
    ("said", "hidden", "swapped"),
    [
        ("I was born on {}.", "April 15th, 1990", "January 1st, 1990"),
        ("DOB: {}", "15/04/1990", "01/01/1990"),
        ("my date of birth is {} and I fly on May 20, 2024", "4/15/90", "1/01/90"),
        ("Her birthday is the {}", "2nd of Sept 2015", "1st of Jan 2015"),
        ('{{"birthDate": "{}", "flight": "2024-05-20"}}', "1990-04-15", "1990-01-01"),
        ("我的出生日期是{}", "1990年4月15日", "1990年1月01日"),
        ("我是{}出生的", "1990年12月5日", "1990年01月1日"),
    ],
)
def test_a_date_of_birth_keeps_only_its_year(said, hidden, swapped):
    assert stand_ins(said.format(hidden)) == said.format(swapped)
    before, after = said.format("|").split("|")
    left = mask(said.format(hidden)).removeprefix(before).removesuffix(after)
    assert re.findall("[0-9a-zA-Z]+", left.replace(" of ", " ")) in (["1990"], ["90"], ["2015"])


def test_a_date_of_birth_is_known_however_it_is_written_and_other_dates_stay():
    said = ["Your date of birth?", "Fly on 2024-05-20. It is 5 Nov 1970", "And March 2, 1988"]
    assert mask_value([said, {"dob": "1988-03-02", "on": "11/05/1970"}]) == [
        [said[0], "Fly on 2024-05-20. It is • ••• 1970", "And ••••• •, 1988"],
        {"dob": "1988-••-••", "on": "••/••/1970"},
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Send the Adobe box for her birthday on May 20, 2024. It is stubborn, 2024-05-21 then.",
        "Ask each passenger for a date of birth.\nToday is 2024-05-15.",
        "What is your date of birth?\nFirst, can I fly on May 20, 2024?",
        '{"dob": null, "departure": "2024-05-20"}',
    ],
)
def test_a_date_that_is_only_near_a_birth_stays(text):
    assert stand_ins(text) == mask(text) == text


def test_any_birth_in_any_two_spellings_becomes_the_first_of_january():
    chance = random.Random(0)
    forms = ["%Y-%m-%d", "%d/%m/%Y", "%m.%d.%y", "%B %d, %Y", "%d %b %Y", "%Y年%m月%d日", "%Y%m%d"]
    for _ in range(200):
        born = date(1930, 1, 1) + timedelta(chance.randrange(35_000))
        said = "Born {}. Yes, {}!".format(*chance.sample(forms, 2))
        assert len(mask(born.strftime(said))) == len(born.strftime(said))
        first = born.replace(month=1, day=1).strftime(said)
        assert stand_ins(born.strftime(said)).replace("January", "Jan") == first.replace(
            "January", "Jan"
        )


def test_a_name_and_an_address_are_replaced_alike_throughout_a_conversation_and_its_details():
    said = ["Customer: Will Doe", "It will go to 12 High Street, Leeds LS1 4AB, for Will."]
    details = {"to": "Will Doe", "login": "will_doe_7", "town": "Leeds", "code": "LS1 4AB"}
    (system, message), swapped = stand_in_value([said, details])
    assert all(swapped[key] != details[key] for key in details)
    assert system == f"Customer: {swapped['to']}"
    assert swapped["login"] == swapped["to"].lower().replace(" ", "_") + "_7"
    assert message.startswith("It will go to ")
    assert message.endswith("{town} {code}, for {0}.".format(swapped["to"].split()[0], **swapped))
