"""At each turn, the page says what happened and offers what comes next."""

import ast

from skills_app.actions.traffic.reports import report_trace
from skills_app.models import Draft, Trace
from tests.support import steps
from tests.support.cast import person
from tests.support.page_steps import (
    FIXING,
    approve,
    ask_for_review,
    edit,
)
from tests.support.traffic import report, sent
from tests.support.visitor import do_queued_runs


def test_a_change_that_was_sent_back_says_so_until_it_is_asked_for_again(owner, reviewer):
    url = owner.open(steps.review_page(steps.in_review(owner))).url
    assert "Who can approve it: reviewer" in owner.text
    reviewer.open(url).press("Ask for changes", comment="Too wide.")
    assert "gone back to its author" in reviewer.text
    assert not {"Approve", "Ask for changes"} & set(reviewer.buttons)

    for page in ("/", "/changes"):
        assert "Sent back" in owner.open(page).all(".badge")
    assert "reviewer asked for changes: Too wide." in owner.open(url).follow("Go on editing").text
    assert "Too wide." in edit(owner).text

    ask_for_review(owner.open(url))
    assert owner.all("h1 .badge") == ["In review"]
    assert approve(reviewer, url).all("h1 .badge") == ["Ready to publish"]


def test_the_list_of_releases_offers_the_way_back(owner, reviewer):
    assert not reviewer.open("/releases").buttons
    steps.published(owner, reviewer)
    assert not owner.open("/releases").buttons
    reviewer.open("/releases").follow("Roll back to release 1").press("Roll back now", reason="No.")
    assert "Release 1 is live again" in reviewer.text


def test_a_change_that_was_rolled_back_does_not_pass_for_live(owner, reviewer):
    undone = reviewer.open(steps.published(owner, reviewer).get_absolute_url()).page.select_one(
        "main .head p a"
    )["href"]
    reviewer.follow("Roll back to release 1").press("Roll back now", reason="No.")
    steps.published(owner, reviewer, "Shows where a parcel is.")
    assert "published and then rolled back" in owner.open(undone).text
    assert owner.open("/releases").all(".badge") == ["Live", "Rolled back"]
    assert owner.open("/changes?closed=1").all(".badge")[:2] == ["Published", "Rolled back"]

    reviewer.open("/releases/2/roll-back").press("Roll back now", reason="It was right.")
    assert reviewer.all(".badge") == ["Rolled back", "Live"]


def test_a_report_leads_its_owner_to_the_editor(owner, support):
    trace = sent("Send it to my new flat")
    report(support, trace, "change_address")
    assert not [label for label in support.buttons if label.startswith("Edit")]
    owner.open(trace).press("Edit “Change address”")
    assert owner.url.endswith("/skills/change_address")


def test_an_admin_is_shown_what_is_left_to_set_up(admin, owner):
    assert admin.open("/").all("#first-steps a") == ["Invite a reviewer", "Connect an assistant"]
    assert not owner.open("/").all("#first-steps")
    person("reviewer", "reviewer", ["Logistics"])
    admin.follow("Connect an assistant").press("Make a key and show the code", name="Bot")
    assert not admin.open("/").all("#first-steps")


def test_somebody_with_no_role_is_told_so_and_so_is_the_admin(admin):
    assert "You have no role yet" in person("new").open("/").text
    assert admin.open("/settings/people").text.count("No role") == 1


def test_the_code_to_connect_calls_the_assistant_by_its_name(admin):
    name = '小店 "bot" \\ $key'
    admin.open("/settings/connect").press("Make a key and show the code", name=name)
    for code in admin.page.select("pre")[:3]:
        assert name in [getattr(node, "value", "") for node in ast.walk(ast.parse(code.text))]


def test_a_new_skill_is_given_its_permission_level_at_the_start(owner):
    owner.open("/new-skill").press(
        "Create and go on editing", title="Pay", summary="Pays a bill.", level="sensitive"
    )
    assert Draft.objects.get(skill__name="pay").definition.level == "sensitive"


def test_a_first_skill_is_written_from_nothing_by_following_the_page(db):
    admin = person("admin", is_superuser=True).open("/").follow("New skill")
    admin.follow("Add a team").press("Save", name="Billing")
    admin.press("Create and go on editing", title="Pay", summary="Pays a bill.")
    admin.follow("Add a test message for “Pay”").press("Save", message="Settle my bill")
    assert "Compare with live" in admin.buttons
    assert "Add a test message" not in admin.follow("Edit").text


def test_a_comparison_says_when_a_new_skill_gets_none_of_its_messages(owner):
    owner.open("/new-skill").press("Create and go on editing", title="Pay", summary="Zzz.")
    editor = owner.url
    owner.follow("Add a test message").press("Save", message="Settle this bill by giro")
    for summary, is_reached in (("Zzz.", False), ("Settles a bill by giro.", True)):
        owner.open(editor).press("Compare with live", summary=summary)
        do_queued_runs()
        assert ("No test message reaches “Pay”" not in owner.reload().text) == is_reached


def test_a_comparison_says_whether_it_fixes_what_was_reported(owner, support):
    def compared(summary):
        return owner.open(steps.compare_page(steps.compared(owner, summary)))

    sent("Any waybill number yet?", "refund_status")
    report_trace(Trace.objects.get(), skill="track_parcel", actor=support.user)
    assert "A reported conversation still goes wrong" in compared(FIXING).text
    assert (
        "Fixes a reported conversation"
        in compared("Shows where a parcel or a delivery is, and any waybill number yet.").text
    )
