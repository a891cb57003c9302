import json
from datetime import timedelta

import pytest
from django.utils import timezone

from skills_app.models import AuditEvent, EvalCase, Trace
from skills_app.tasks import sweep
from tests.support import steps
from tests.support.cast import person
from tests.support.page_steps import FIXING, LIVE, edit
from tests.support.traffic import PHONE, make_test, routed, sent, traffic


def test_a_value_from_the_skills_example_is_shown_as_guessed(support):
    support.open(sent("Where is it, in Leeds?", arguments={"order": "A-1042", "city": "Leeds"}))
    assert "guessed 1 detail" in support.all("h1")[0]
    assert support.all("[data-detail] td") == [
        *("A-1042", "⚠ Guessed: it is the skill's own example"),
        *("Leeds", "✓ The customer said it"),
    ]
    assert support.all("mark") == ["Leeds"]


def test_an_older_trace_shows_the_wording_of_its_time(owner, reviewer, support):
    url = routed("Where is my parcel B-2210?")
    steps.published(owner, reviewer)
    assert support.open(url).all("blockquote")[0] == LIVE
    assert "Track a parcel 1.0.0 Differs from live" in support.text


def test_what_a_runtime_did_not_send_is_not_made_up(support):
    support.open(sent("Points?", "loyalty_points"))
    assert "Not recorded: the assistant did not send its list of skills" in support.text
    assert "The model's own account None was sent." in support.text
    assert "Closest line Its wording was not recorded." in support.text
    assert "loyalty_points" in support.all("h1")[0]


def test_the_models_reason_is_labelled_as_its_own(support):
    support.open(sent("Where?", reason="It asks where.", confidence=0.8, result={"at": "Depot"}))
    assert "The model's own account It asks where. It put its confidence at 80" in support.text
    assert "Result at Depot" in support.text


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("search=cancel+my+charge", ["Please cancel my charge!"]),
        ("search=地址", ["我想改地址"]),
        ("search=%25", []),
        ("skill=none", ["Please cancel my charge!"]),
        ("outcome=none", ["Please cancel my charge!"]),
        ("guessed=on", ["我想改地址"]),
        ("user_id=u1", ["我想改地址"]),
        ("conversation_id=c2", ["Please cancel my charge!"]),
        ("release=1", ["我想改地址"]),
        ("until=2020-01-02", ["Please cancel my charge!"]),
        ("reported=on", []),
    ],
)
def test_the_list_is_searched_and_filtered(support, query, found):
    sent("我想改地址", "change_address", {"city": "上海"}, user_id="u1", release=1)
    sent("Please cancel my charge!", None, conversation_id="c2", time="2020-01-02T10:00:00Z")
    assert support.open(f"/traces?{query}").all("td a") == found


def test_personal_data_is_masked_on_every_page_and_download(support):
    url = sent(
        f"Call {PHONE}",
        arguments={"phone": PHONE},
        user_id="someone@example.com",
        reason=f"Has {PHONE}",
        result=PHONE,
    )
    for page in (url, f"{url}/report", "/traces", "/traces.csv"):
        content = support.open(page).response.content.decode()
        assert "Call" in content and PHONE not in content and "someone@" not in content
    assert len(support.open(f"/traces?search={PHONE}").all("td a")) == 1


def test_names_and_streets_are_masked_but_found_and_keep_their_origins(support):
    details = {"city": "Leeds", "order": "B-2210", "to": "Siobhan Doe", "street": "12 Quarry Road"}
    url = sent("My name is Siobhan Doe. Send B-2210 to 12 Quarry Road in Leeds", arguments=details)
    for page in (f"{url}/report", "/traces", "/traces.csv", url):
        content = support.open(page).response.content.decode()
        assert "S•••••• D••" in content and "Siobhan" not in content and "Quarry" not in content
    assert support.all("[data-detail] td").count("✓ The customer said it") == 4
    assert len(support.open("/traces?search=siobhan+doe").all("td a")) == 1


@pytest.mark.parametrize(
    ("first", "personal"),
    [
        ("My name is {}.", "Siobhan Doe"),
        ("我叫{}，要退货", "王小明"),
        ("My password is {}", "tulip42"),
    ],
)
def test_what_an_earlier_message_gave_away_is_masked_where_only_a_part_is_shown(
    support, first, personal
):
    said = [first.format(personal), "Go on.", "It is late.", "Sorry.", f"Use {personal} for it"]
    messages = [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(said)]
    url = sent("", arguments={"note": personal}, messages=messages)
    for page in ("/traces", f"{url}/report"):
        assert "for it" in support.open(page).text and personal not in support.text


@pytest.mark.parametrize(
    "telling",
    [
        {"arguments": {"first_name": "Siobhan", "last_name": "Doe", "dob": "1990-04-15"}},
        {"result": {"customer": "Siobhan Doe", "date_of_birth": "15/04/1990"}},
    ],
)
def test_what_only_a_call_gave_away_is_masked_where_only_a_message_is_shown(support, telling):
    url = sent("siobhan doe, April 15 1990, wants it", **telling)
    for page in (url, "/traces", f"{url}/report"):
        content = support.open(page).response.content.decode()
        assert "wants it" in content and "siobhan" not in content and "April 15" not in content


def test_a_download_says_whose_conversations_they_are(support):
    sent("Where is it?")
    head, row = support.open("/traces.csv").response.content.decode().splitlines()
    assert head.endswith(',"assistant"') and row.endswith(',"main"')


def test_revealing_is_a_permission_and_is_audited(support):
    url = sent(f"Call {PHONE}")
    assert support.open(url).post(url).status == 403
    trusted = person("trusted", is_support=True, may_reveal=True)
    assert PHONE in trusted.open(url).press("Reveal personal data").text
    assert AuditEvent.objects.first().actor_name == "trusted"
    assert PHONE not in trusted.reload().text


def test_making_a_test_swaps_personal_data_for_stand_ins(support):
    make_test(support, sent(f"Call {PHONE}", arguments={"phone": PHONE}))
    case = EvalCase.objects.last().case
    stand_in = case.params["phone"]
    assert case.message == f"Call {stand_in}"
    assert stand_in != PHONE and len(stand_in) == len(PHONE)


def test_erasing_a_customer_takes_copies_too_and_leaves_others(admin):
    url = sent("Where is my parcel?", user_id="u1")
    sent("Someone else", user_id="u2")
    admin.open(url).press("On live")
    admin.open(url).press("Erase them")
    assert list(Trace.objects.values_list("user_id", flat=True)) == ["u2"]


def test_traces_expire_after_the_retention_period(admin):
    sent("Old", time=timezone.now() - timedelta(days=31))
    sent("New", time=timezone.now() - timedelta(days=29))
    admin.open("/settings/rules").press("Save", retention_days=30)
    sweep()
    assert admin.open("/traces").all("td a") == ["New"]


def test_running_again_with_a_draft(owner, support):
    url = routed("Has the courier scanned it?")
    steps.compared(owner, FIXING)
    support.open(url).press("With the change “Track a parcel”")
    assert "chose “Track a parcel”" in support.text
    assert "chose no skill" in support.follow("See the original").text


def test_the_playground_carries_values_over_and_leaks_none(support):
    support.open("/playground")
    for message in (
        "Where is my parcel?",
        "B-2210",
        "Sorry, it is B-2211",
        "When will the refund reach the bank?",
    ):
        support.press("Send", message=message)
    assert support.all(".replies .card b") == [*["Track a parcel"] * 3, "Check a refund"]
    assert support.all(".replies .small.text") == ["order: B-2210", "order: B-2211"]


def test_the_playground_shows_a_draft_beside_live(owner):
    edit(owner).press("Edit another skill too", summary=FIXING).follow("Try it in the playground")
    owner.press("Send", message="Has the courier scanned it?")
    assert owner.all(".replies .card b") == ["No skill", "Track a parcel"]


def test_a_long_list_is_counted_only_so_far(support, monkeypatch):
    monkeypatch.setattr("skills_app.web.paging._COUNTED", 60)
    traffic(1, track_parcel=105)
    assert "1 to 50 of more than 60" in support.open("/traces").text
    assert "51 to 100 of 105" in support.follow("Next").text
    assert "101 to 105 of 105" in support.follow("Next").text
    assert "1 to 50" in support.open("/traces?page=999999999999999999").text


def test_a_long_result_is_read_as_data_and_saved_whole_in_a_test(support):
    result = json.dumps({"parcels": [{"depot": f"Hub {n}", "is_late": True} for n in range(30)]})
    call = {"id": "c", "type": "function", "function": {"name": "track_parcel", "arguments": "{}"}}
    messages = [
        {"role": "user", "content": "Where are they?"},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": result},
        {"role": "user", "content": "And the last one?"},
    ]
    support.open(sent("", messages=messages)).follow("Right? Make a test")
    assert support.all(".tool-box dd").count("Hub 29") == 1
    support.press("Save the test message")
    assert EvalCase.objects.latest("pk").case.conversation.messages[2].content == result
