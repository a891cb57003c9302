import pytest

from skills_app.actions.releases.canary import promote
from skills_app.models import EvalCase, Report
from tests.support import steps
from tests.support.page_steps import GREEDY
from tests.support.traffic import make_test, report, routed, sent
from tests.support.visitor import do_queued_runs


@pytest.mark.parametrize(
    ("offered", "said"),
    [
        (["track_parcel"], "was never shown to the model"),
        (["track_parcel", "refund_status"], "was shown but not chosen"),
        (None, "Whether the model was shown it was not recorded"),
    ],
)
def test_a_report_says_which_fault_it_was(support, offered, said):
    assert said in report(support, sent("My money?", offered=offered), "refund_status").text


def test_a_report_reaches_the_owner_and_follows_the_live_release(owner, reviewer, support):
    report(support, routed("Was it scanned by the courier?"), "track_parcel")
    assert "Not fixed yet" in support.text
    assert "Was it scanned by the courier?" in owner.open("/").text

    steps.published(owner, reviewer)
    assert "Fixed in release 2" in support.reload().text
    assert "Reported about" not in owner.open("/").text

    steps.roll_back(1, reviewer)
    assert "Not fixed yet" in support.reload().text


def test_a_report_of_something_already_put_right_says_so(owner, reviewer, support):
    url = routed("Was it scanned by the courier?")
    steps.published(owner, reviewer)
    assert "Fixed in release 2" in report(support, url, "track_parcel").text


def test_an_owner_can_close_a_report_with_a_reason(owner, support):
    url = report(support, sent("Hello"), "none").url
    owner.open(url).press("Close the report", reason="Harmless.")
    assert "Closed without a fix Harmless." in support.reload().text


def test_ticking_a_detail_is_enough_to_report_it(support):
    url = sent("Where is my parcel?", arguments={"order": "A-1042"})
    assert "Choose a skill, or tick a detail" in report(support, url, "").text
    assert (
        "the right skill, with wrong details (order)" in report(support, url, "", details="0").text
    )
    assert Report.objects.get().case.case.expected == "track_parcel"


def test_a_trace_with_several_calls_offers_no_details_to_tick(support):
    calls = [
        {"skill": "track_parcel", "arguments": {"order": "A-1042"}},
        {"skill": "refund_status", "arguments": {}},
    ]
    support.open(sent("Where is it?", calls=calls)).follow("Wrong? Report")
    assert support.all("fieldset label") == []
    support.press("Send the report", skill="track_parcel")
    assert "it should have gone to" in support.text


def test_a_guess_is_not_fixed_until_its_skill_changes(owner, neighbour, reviewer, support, refusal):
    url = sent("Where is my parcel in Leeds?", arguments={"city": "Leeds", "order": "A-1042"})
    assert refusal(report(support, url, "track_parcel")) == "nothing_wrong"
    assert support.all("fieldset label") == ["city: Leeds", "order: A-1042"]
    support.press("Send the report", details="1")
    assert "the right skill, with wrong details (order)" in support.text
    assert "with wrong details: order" in owner.open("/").text
    assert Report.objects.get().case.case.params == {"city": "Leeds"}

    steps.published(
        neighbour, reviewer, "Says when a refund will reach the bank account.", "refund_status"
    )
    assert "Not fixed yet" in support.reload().text
    steps.published(owner, reviewer)
    assert "Fixed in release 3" in support.reload().text


def test_a_detail_that_is_still_taken_wrongly_is_not_fixed(owner, reviewer, support):
    report(support, routed("Where is my parcel? My voucher is B-2210"), "track_parcel", details="0")
    steps.published(owner, reviewer)
    assert "Not fixed yet" in support.reload().text


def test_a_report_made_during_a_trial_is_fixed_by_promoting_it(owner, reviewer, support):
    url = routed("Was it scanned by the courier?")
    trial = steps.on_trial(owner, reviewer)
    assert "Not fixed yet" in report(support, url, "track_parcel").text
    promote(trial, actor=reviewer.user)
    do_queued_runs()
    assert "Fixed in release 2" in support.reload().text


def test_rolling_back_fixes_a_report_of_what_the_release_broke(owner, reviewer, support):
    steps.published(owner, reviewer, GREEDY)
    report(support, routed("The refund is late and missing"), "refund_status")
    steps.roll_back(1, reviewer)
    do_queued_runs()
    assert "Fixed in release 1" in support.reload().text


def test_a_report_replaces_the_test_that_its_author_made_by_mistake(support):
    url = sent("My money?")
    make_test(support, url)
    report(support, url, "refund_status")
    [row] = EvalCase.objects.filter(message="My money?", retired=False)
    assert row.case.expected == "refund_status"


def test_a_report_cannot_contradict_a_test_that_has_been_used(owner, support):
    url = sent("My money?")
    make_test(support, url)
    steps.compared(owner, GREEDY)
    assert "expects “Track a parcel”" in report(support, url, "refund_status").text
    assert not Report.objects.exists()
    assert EvalCase.objects.get(message="My money?").retired is False
