"""The same form sent again, as from a second tab or after the Back button."""

import pytest

from skills_app.models import Change, Notification, Review, Version
from tests.support import steps
from tests.support.cast import person
from tests.support.page_steps import LIVE

BOUNDARY = {"first": LIVE, "first_use": "", "second": "Money paid back", "second_use": ""}


def twice(visitor, url, button, **typed):
    other = visitor.open(url).another_tab()
    return visitor.press(button, **typed), other.press(button, **typed)


@pytest.mark.parametrize(
    ("url", "button", "typed"),
    [
        ("/skills/track_parcel", "Retire", {}),
        ("/overlaps/refund_status/track_parcel", "Open the change", BOUNDARY),
        ("/settings/new-assistant", "Create and go on editing", {"title": "Phone", "way": "tools"}),
    ],
)
def test_a_proposal_opens_one_change(owner, url, button, typed):
    before = Change.objects.count()
    first, second = twice(owner, url, button, **typed)
    assert first.url == second.url and first.url.startswith("/changes/")
    assert Change.objects.count() == before + 1


def test_restoring_again_spares_what_was_edited_since(owner, reviewer):
    steps.published(owner, reviewer)
    url = f"/versions/{Version.objects.get(skill__name='track_parcel', number='1.0.0').pk}/restore"
    first = owner.post(url).url
    assert owner.post(url).url == first
    edited = steps.drafted(owner, "Finds a parcel.")
    assert owner.post(url).url != first
    assert edited.drafts.get().definition.wording.summary == "Finds a parcel."


@pytest.mark.parametrize("button", ["Add comment", "Approve"])
def test_a_comment_or_an_approval_is_recorded_and_told_once(owner, reviewer, button):
    url = steps.review_page(steps.in_review(owner))
    told = Notification.objects.filter(user=owner.user)
    before = told.count()
    twice(reviewer, url, button, comment="Looks right.")
    assert (Review.objects.count(), told.count()) == (1, before + 1)


def test_a_late_reviewer_is_told_who_sent_it_back_and_keeps_their_words(owner, reviewer):
    url = steps.review_page(steps.in_review(owner))
    late = person("late", "reviewer", ["Logistics"]).open(url)
    reviewer.open(url).press("Ask for changes", comment="Too wide.")
    late.press("Approve", comment="Fine by me.")
    assert "reviewer has asked for changes" in late.text and "Fine by me." in late.text
