from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from skills_app.models import AuditEvent, Change, Release, Review
from tests.support.page_steps import (
    FIXING,
    GREEDY,
    LIVE,
    approve,
    compare,
    edit,
    newest_skills,
    propose,
    publish,
)
from tests.support.visitor import do_queued_runs
from tests.web.conftest import person


def forge_approval(visitor, url, template):
    """Sends the form that `template` was given, though this person's page has no such button."""
    fields = template.open(url).fields(template.page.select_one("form:has([name=digest])"))
    del fields["csrfmiddlewaretoken"]
    return visitor.open(url).post(url, **fields | {"verdict": "approve"})


def test_an_approved_edit_becomes_the_next_release(owner, reviewer):
    url = propose(owner)
    assert "Track a parcel" in reviewer.open("/").text
    assert reviewer.open(url).all(".text ins") == [", and if the courier has scanned it"]

    reviewer.press("Approve").press("Publish")

    assert "Release 2 is live" in reviewer.text
    skill = newest_skills()["track_parcel"]
    assert (skill["description"], skill["version"]) == (FIXING, "1.0.1")
    verbs = set(AuditEvent.objects.values_list("actor_name", "verb"))
    assert {("owner", "save_draft"), ("reviewer", "approve"), ("reviewer", "publish")} <= verbs


def test_a_small_gain_is_called_unclear_and_leaves_the_gate_open(owner, reviewer):
    reviewer.open(propose(owner))
    assert "Fixes 1 test message and breaks none. The difference is too small" in reviewer.text
    assert "Publish" in reviewer.press("Approve").buttons


def test_widening_a_description_reports_the_neighbour_it_takes_from(owner):
    compare(owner, GREEDY)
    assert "1 broken message was taken from “Check a refund” (After-sales)" in owner.text
    assert owner.all("#results .clip") == ["My refund is late and missing"]
    assert "“Check a refund” was shown but not chosen" in owner.follow("Why?").text


def test_with_as_many_fixed_as_broken_the_broken_lead_and_block(owner, reviewer):
    url = propose(owner, f"{GREEDY} Has the courier scanned it yet?")
    assert "Breaks 1 test message and fixes 1." in owner.text
    assert owner.all("#results [aria-current]") == ["Broken (1)"]

    reviewer.open(url).press("Approve", comment="Looks fine")

    assert "tick each broken test message" in reviewer.text
    assert reviewer.all("textarea") == ["Looks fine"]
    assert not Review.objects.exists()
    assert "Publish" in approve(reviewer, url).buttons


def test_the_team_that_loses_messages_has_to_approve_too(owner):
    url = propose(owner, GREEDY)
    logistics = approve(person("logistics", "reviewer", ["Logistics"]), url)
    assert "Needs a reviewer for After-sales" in logistics.text
    assert "Publish" not in logistics.buttons


def test_nobody_can_accept_a_broken_must_pass_case(owner, reviewer):
    owner.open("/cases").follow("My refund is late").press("Save", must_pass="on")
    url = propose(owner, GREEDY)
    assert "Approve" not in reviewer.open(url).buttons
    assert "1 must-pass test message breaks" in forge_approval(reviewer, url, reviewer).text
    assert not Review.objects.exists()


def test_even_an_admin_cannot_approve_their_own_change(admin, reviewer):
    url = propose(admin)
    assert "Approve" not in admin.buttons
    assert (
        "someone else has to approve" in forge_approval(admin, url, reviewer).all(".notice.bad")[0]
    )
    assert not Review.objects.exists()


def test_a_lone_admin_is_shown_how_to_get_an_approval(admin):
    url = propose(admin)
    assert "Nobody else can approve" in admin.text and "reviewers' inbox" not in admin.text
    admin.follow("let people approve their own").press("Save", one_person="on")
    assert "Approve" in admin.open(url).buttons and "Nobody else" not in admin.text


def test_one_person_mode_allows_it_and_marks_the_release(admin):
    admin.open("/settings/rules").press("Save", one_person="on")
    assert "Published while self-approval was allowed" in publish(admin, admin).text


def test_editing_after_approval_voids_the_approval(owner, reviewer):
    url = propose(owner)
    approve(reviewer, url)
    compare(owner, f"{FIXING} Quickly.")

    reviewer.press("Publish")

    assert "It cannot be published yet" in reviewer.text
    assert "Approval no longer counts" in reviewer.text
    assert Release.objects.count() == 1


def test_an_approval_is_only_for_what_the_reviewer_saw(owner, reviewer):
    reviewer.open(propose(owner))
    compare(owner, f"{FIXING} Quickly.")
    assert "moved while you were reading" in reviewer.press("Approve").text
    assert not Review.objects.exists()


def test_a_sensitive_skill_needs_two_different_approvers(neighbour, reviewer):
    url = propose(neighbour, "Closes the account for ever.", "close_account")
    approve(reviewer, url)
    assert "Approvals: 1 of the 2 needed" in forge_approval(reviewer, url, reviewer).text
    assert "Publish" in approve(person("second", "reviewer", ["After-sales"]), url).buttons


def test_asking_for_changes_needs_a_reason_and_returns_the_change(owner, reviewer):
    reviewer.open(propose(owner))
    assert "Say what should change" in reviewer.press("Ask for changes").text
    reviewer.press("Ask for changes", comment="Too vague.")
    assert "Too vague." in owner.reload().text
    assert "Ask for review" in owner.buttons
    assert "Waiting for my review" not in reviewer.open("/").text


def test_two_changes_that_pass_alone_and_collide_together(owner, neighbour, reviewer):
    short = "Says when a refund will reach the bank."
    publish(neighbour, reviewer, f"{short} My refund is late and missing.", "refund_status")
    first, second = propose(neighbour, short, "refund_status"), propose(owner, GREEDY)
    assert "breaks none" in neighbour.text and "breaks none" in owner.text
    approve(reviewer, second)

    approve(reviewer, first).press("Publish")

    assert "A different release went live after the comparison" in reviewer.open(second).text
    do_queued_runs()
    assert "Breaks 1 test message" in reviewer.reload().text
    assert "Publish" not in reviewer.buttons


def test_a_new_case_makes_a_comparison_stale(owner):
    url = compare(owner, FIXING).url
    owner.open("/cases/new").press("Save", message="Track it", expected="track_parcel")
    assert "The test messages changed after the comparison" in owner.open(url).text


def test_eight_clicks_on_publish_make_one_release(committed_db, owner, reviewer):
    approve(reviewer, propose(owner))
    tabs = [reviewer.another_tab() for _ in range(8)]

    def click(tab):
        try:
            return tab.press("Publish").url
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(click, tabs)) == {"/releases/2"}
    assert Release.objects.count() == 2


@pytest.mark.parametrize(("side", "kept"), [("mine", f"{LIVE} Mine."), ("theirs", FIXING)])
def test_a_draft_of_a_skill_that_moved_has_to_be_merged(owner, teammate, reviewer, side, kept):
    edit(teammate).press("Edit another skill too", summary=f"{LIVE} Mine.", priority=3)
    publish(owner, reviewer)

    assert "Merge the two" in teammate.reload().text
    teammate.follow("Merge the two").press("Merge", summary=side).follow("Edit")

    definition = Change.objects.get(author=teammate.user).drafts.get().definition
    assert (definition.description, definition.priority) == (kept, 3)


def test_rolling_back_makes_the_old_bytes_live_again(owner, reviewer):
    before = reviewer.open("/releases/1").follow("Download YAML").response.content
    publish(owner, reviewer).follow("Roll back to release 1")
    assert "This field is required" in reviewer.press("Roll back now").text

    reviewer.press("Roll back now", reason="Complaints rose.")

    assert "Back to release 1 Complaints rose." in reviewer.text
    assert "Live 1.0.0" in reviewer.open("/skills/track_parcel").text
    assert reviewer.open("/releases/1").follow("Download YAML").response.content == before
    publish(owner, reviewer, f"{FIXING} Again.")
    assert newest_skills()["track_parcel"]["version"] == "1.0.2"


def test_a_discarded_change_can_be_read_but_not_published(owner, reviewer):
    approve(reviewer, propose(owner))
    owner.follow("✓Edit").press("Discard this change")
    assert "published or discarded" in reviewer.press("Publish").text
    assert "courier" in owner.open("/changes?closed=1").follow("Track a parcel").text
