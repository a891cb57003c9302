import random
import re

import pytest

from skills_app.core.masking import mask, mask_value, stand_in_value, stand_ins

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
    ],
)
def test_ordinary_numbers_are_left_alone(text):
    assert mask(text) == stand_ins(text) == text


def test_numbers_side_by_side_are_each_hidden():
    assert mask("13912345678,13912345679 13912345670") == "•••••••5678,•••••••5679 •••••••5670"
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
    pieces = [*"0123456789 -+().@xİß１一\ud800", "44", "139", "ab", ".com", "1234", "0"]
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randrange(30)))
        assert len(mask(text)) == len(text)
        stand_ins(text)
