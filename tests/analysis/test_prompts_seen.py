from datetime import date, timedelta
from random import Random

import pytest

from skills_app.analysis.prompts_seen import GAP, SentPrompt, common_prompt

TODAY = date(2026, 3, 9)
RULES = "You help the customers of a shop.\n\nBe brief. Our line is 020 7946 0958.\n"
NAMES = ["Ann Lee", "Will May", "Piet de Wit", "Zoë Okafor", "Ravi Nair", "Bo Ek"]


def test_a_prompt_that_customers_share_is_kept_word_for_word():
    sent = [SentPrompt(RULES, TODAY, customer) for customer in ("u1", "u2")]
    assert common_prompt(sent) == (RULES, False)


def test_the_newest_date_stays():
    days = [TODAY - timedelta(n) for n in range(12)]
    sent = [SentPrompt(f"Today is {d:%A %Y-%m-%d}.\n{RULES}", d, f"u{d}") for d in days]
    assert common_prompt(sent) == (sent[0].text, False)


@pytest.mark.parametrize("seed", range(20))
def test_nothing_of_a_customer_is_left_wherever_it_stands(seed):
    random = Random(seed)
    joint = random.choice(["\n", " "])
    place, sent, private = random.randrange(3), [], []
    for name in random.sample(NAMES, random.randint(2, 6)):
        born = f"19{random.randint(50, 99)}-0{random.randint(1, 9)}-1{len(sent)}"
        account = f"acct_{random.getrandbits(30)}"
        parts = ["You help customers.", "Never refund twice."]
        parts.insert(place, f"Caller: {name}, born {born} ({account}).")
        sent.append(SentPrompt(joint.join(parts), TODAY, random.choice(["", account])))
        private += [*name.split(), born, account]
    found = common_prompt(sent)
    assert found.is_altered and "Never refund twice." in found.text and "born" in found.text
    assert not set(private) & set(found.text.translate(str.maketrans(",.()", "    ")).split())


def test_chinese_varies_by_the_character():
    sent = [SentPrompt(f"你是客服。客户是{n}。请简短回答。", TODAY, n) for n in ("张伟", "李娜")]
    assert common_prompt(sent).text == f"你是客服。客户是{GAP}。请简短回答。"


def test_with_one_customer_whatever_looks_personal_is_made_up():
    text = common_prompt(
        [SentPrompt("Serve u-77, at ann@lee.org or 13800138000.", TODAY, "u-77")]
    ).text
    assert not any(each in text for each in ("u-77", "ann@lee.org", "13800138000"))


def test_a_prompt_for_another_job_is_passed_over():
    other = SentPrompt("Summarise this text.", TODAY, "u0")
    assert (
        common_prompt([other, *(SentPrompt(RULES, TODAY, f"u{n}") for n in (1, 2))]).text == RULES
    )
