"""Who hears of what."""

from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from skills_app.actions.changes import changes
from skills_app.actions.changes.review import send_back
from skills_app.actions.releases.canary import end_canary, promote
from skills_app.core.finding import Finding
from skills_app.i18n import say
from skills_app.models.notifications import Announcement
from skills_app.queries.notifications import notifications_for
from skills_app.tasks import sweep, watch_health
from tests.support import steps
from tests.support.cast import admin, neighbour, owner, person, reviewer, shop, support, teammate  # noqa: F401
from tests.support.page_steps import GREEDY
from tests.support.traffic import misrouted, traffic


def news(code, **args):
    return Finding.of(f"news_{code}", **args)


def about_change(code, **args):
    return news(code, change="Track a parcel", **args)


WANTED = about_change("review_wanted", who="owner")
TAKEN = about_change("takes_messages", count=1, skills="Check a refund", team="After-sales")


def told(visitor):
    """Newest first. Each can be put into words with the arguments that it was given."""
    findings = [each.announcement.finding for each in notifications_for(visitor.user)]
    assert all(map(say, findings))
    return findings


def test_a_change_tells_each_person_their_part_and_nobody_their_own(
    owner, teammate, neighbour, reviewer, support, admin
):
    gone = person("gone", "reviewer", ["Logistics"], is_active=False)
    steps.published(owner, reviewer)

    published = about_change("published", who="reviewer", release=2)
    assert told(reviewer) == [WANTED]
    assert told(owner) == [published, about_change("approved", who="reviewer")]
    assert told(teammate) == [published]
    assert told(neighbour) == told(support) == told(admin) == told(gone) == []


def test_asking_twice_tells_once_but_a_new_round_tells_again(owner, reviewer):
    change = steps.in_review(owner)
    changes.ask_for_review(change, note="Please.", actor=owner.user)
    assert told(reviewer) == [WANTED]
    send_back(change, comment="Shorter.", actor=reviewer.user)
    assert told(owner) == [about_change("sent_back", who="reviewer")]
    changes.ask_for_review(change, note="It is short.", actor=owner.user)
    assert told(reviewer) == [WANTED, WANTED]


def test_admins_are_asked_when_a_team_has_no_reviewer(owner, admin):
    steps.in_review(owner)
    assert told(admin) == [WANTED]


def test_a_neighbour_hears_of_lost_messages_once_a_review_is_wanted(owner, teammate, neighbour):
    change = steps.compared(owner, GREEDY)
    assert told(neighbour) == []
    steps.ask_for_review(change, owner)
    assert told(neighbour) == [TAKEN] and told(teammate) == []


def test_an_edit_during_review_that_takes_messages_tells_the_neighbour(owner, neighbour, reviewer):
    steps.in_review(owner)
    assert told(neighbour) == []
    steps.compared(owner, GREEDY)
    assert told(neighbour) == [TAKEN]
    assert told(reviewer).count(WANTED) == 2


def test_a_rollback_tells_the_team_and_the_admins(owner, neighbour, reviewer, admin):
    steps.published(owner, reviewer)
    steps.roll_back(1, reviewer)
    said = news("rolled_back", who="reviewer", undone=2, release=1)
    assert told(owner)[0] == said and told(admin) == [said] and told(neighbour) == []


@pytest.mark.parametrize(
    ("end", "said"),
    [
        (promote, news("promoted", who="reviewer", release=2)),
        (
            partial(end_canary, reason="Worse."),
            news("trial_ended", who="reviewer", undone=2, release=1),
        ),
    ],
)
def test_a_trial_is_told_at_its_start_and_its_end(owner, reviewer, end, said):
    end(steps.on_trial(owner, reviewer, share=25), actor=reviewer.user)
    assert told(owner)[:2] == [said, about_change("on_trial", who="reviewer", release=2, share=25)]


def test_a_report_tells_both_teams_without_the_customers_words(owner, neighbour, reviewer, support):
    misrouted(support, "Where is my zebra money?", "refund_status", comment="A zebra, they said")
    said = news("misrouted", who="support", skill="Check a refund")
    assert told(owner) == told(neighbour) == [said] and told(reviewer) == []
    assert "zebra" not in str(list(Announcement.objects.values()))


def test_a_health_alert_is_told_once(owner, neighbour, reviewer):
    traffic(1, track_parcel=60, refund_status=40)
    steps.published(owner, reviewer)
    traffic(2, track_parcel=90, refund_status=10)
    watch_health()
    watch_health()
    drop = {"before": "40.0%", "previous": 1, "after": "10.0%", "release": 2}
    assert told(neighbour) == [news("health_alert", skill="Check a refund", **drop)]


def test_old_notifications_are_swept_away(owner, reviewer):
    steps.in_review(owner)
    sweep()
    assert told(reviewer) == [WANTED]
    Announcement.objects.update(created=timezone.now() - timedelta(days=91))
    sweep()
    assert told(reviewer) == []
