from datetime import timedelta

import pytest
from django.utils import timezone

from skills_app.actions.notifications.deliveries import MOST_TRIES, deliver
from skills_app.models import User
from skills_app.models.notifications import Announcement, Delivery
from skills_app.tasks import sweep, watch_health
from tests.support.page_steps import GREEDY, approve, ask_for_review, compare, propose, publish
from tests.support.receivers import mail_server
from tests.support.traffic import PHONE, report, sent
from tests.web.conftest import person
from tests.web.test_health import traffic

WANTED = "owner asks for a review of “Track a parcel”."


def told(visitor):
    """Newest first."""
    return visitor.another_tab().open("/notifications").all("li > a")


def test_a_change_tells_each_person_their_part_and_nobody_their_own(
    owner, teammate, neighbour, reviewer, support, admin
):
    gone = person("gone", "reviewer", ["Logistics"], is_active=False)
    publish(owner, reviewer)

    published = "reviewer published “Track a parcel”. Release 2 is live."
    assert told(reviewer) == [WANTED]
    assert told(owner) == [published, "reviewer approved “Track a parcel”."]
    assert told(teammate) == [published]
    assert told(neighbour) == told(support) == told(admin) == []
    assert not Announcement.objects.filter(notifications__user=gone.user).exists()


def test_unread_ones_show_on_home_until_opened_or_marked(owner, reviewer):
    url = propose(owner)
    assert "Notifications 1" in reviewer.open("/").page.aside.get_text()
    assert reviewer.follow(WANTED).url == url
    assert "Unread notifications" not in reviewer.open("/").text

    reviewer.open(url).press("Approve")
    owner.open("/")
    reviewer.press("Publish")
    # The release came after the page was drawn, so it has not been seen.
    owner.press("Mark all as read")
    assert "reviewer published" in owner.text and "reviewer approved" not in owner.text
    assert len(told(owner)) == 2


def test_asking_twice_tells_once_but_a_new_round_tells_again(owner, reviewer):
    url = propose(owner)
    owner.post(url.replace("review", "ask"), title="Track a parcel", note="Please.")
    assert told(reviewer) == [WANTED]
    reviewer.open(url).press("Ask for changes", comment="Shorter.")
    assert told(owner) == ["reviewer asked for changes to “Track a parcel”."]
    owner.post(url.replace("review", "ask"), title="Track a parcel", note="It is short.")
    assert told(reviewer) == [WANTED, WANTED]


def test_admins_are_asked_when_a_team_has_no_reviewer(owner, admin):
    propose(owner)
    assert told(admin) == [WANTED]


def test_a_neighbour_hears_of_lost_messages_once_a_review_is_wanted(owner, teammate, neighbour):
    compare(owner, GREEDY)
    assert told(neighbour) == []
    ask_for_review(owner)
    [said] = told(neighbour)
    assert "“Track a parcel” takes 1 test message from Check a refund (After-sales)" in said
    assert told(teammate) == []


def test_an_edit_during_review_that_takes_messages_tells_the_neighbour(owner, neighbour, reviewer):
    propose(owner)
    assert told(neighbour) == []
    compare(owner, GREEDY)
    assert ["1 test message from Check a refund" in each for each in told(neighbour)] == [True]
    assert told(reviewer).count(WANTED) == 2


def test_a_rollback_tells_the_team_and_the_admins(owner, neighbour, reviewer, admin):
    publish(owner, reviewer)
    reviewer.post("/releases/1/roll-back", reason="Complaints.", seen_live=2)
    said = "reviewer rolled back from release 2 to release 1."
    assert told(owner)[0] == said and told(admin) == [said] and told(neighbour) == []


@pytest.mark.parametrize(
    ("step", "said"),
    [("promote", "made release 2 live"), ("end-trial", "rolled back the trial of release 2")],
)
def test_a_trial_is_told_at_its_start_and_its_end(owner, reviewer, step, said):
    approve(reviewer, propose(owner)).press("25 in 100 conversations")
    reviewer.post(f"/releases/2/{step}", reason="Worse.")
    end, start, _approved = told(owner)
    assert "on trial as release 2, for 25 in 100" in start and said in end


def test_a_report_tells_both_teams_without_the_customers_words(owner, neighbour, reviewer, support):
    report(support, sent("Where is my zebra money?"), "refund_status", comment="A zebra, they said")
    said = "support reported a conversation that should have gone to “Check a refund”."
    assert told(owner) == told(neighbour) == [said] and told(reviewer) == []
    assert "zebra" not in str(list(Announcement.objects.values()))


def test_a_health_alert_is_told_once(owner, neighbour, reviewer):
    traffic(1, track_parcel=60, refund_status=40)
    publish(owner, reviewer)
    traffic(2, track_parcel=90, refund_status=10)
    watch_health()
    watch_health()
    assert told(neighbour) == [
        "“Check a refund” got 40.0% of all messages on release 1, and gets 10.0% on release 2."
    ]


def test_old_notifications_are_swept_away(owner, reviewer):
    propose(owner)
    sweep()
    assert told(reviewer) == [WANTED]
    Announcement.objects.update(created=timezone.now() - timedelta(days=91))
    sweep()
    assert told(reviewer) == []


@pytest.fixture
def mail(settings):
    with mail_server() as server:
        settings.SENDS_EMAIL, settings.CONSOLE_URL = True, "https://console.example"
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server


def mailed_reviewer(name, **flags):
    return person(name, "reviewer", ["Logistics"], email=f"{name}@example.com", **flags)


def deliver_all():
    Delivery.objects.update(due=timezone.now())
    for pk in Delivery.objects.values_list("pk", flat=True):
        deliver(pk)


def test_email_goes_to_those_who_want_it_in_their_own_language(owner, reviewer, mail):
    mailed_reviewer("english")
    mailed_reviewer("chinese", language="zh-hans")
    mailed_reviewer("quiet", wants_email=False)
    mailed_reviewer("leaving")
    url = propose(owner)
    User.objects.filter(username="leaving").update(is_active=False)
    deliver_all()
    deliver_all()

    got = {to.partition("@")[0]: letter for [to], letter in mail.received}
    assert len(mail.received) == 2
    assert got["english"]["Subject"].strip() == f"[Skill Console] {WANTED}"
    assert f"https://console.example{url}" in got["english"].get_content()
    assert "Track a parcel" in got["chinese"]["Subject"]
    assert "asks for" not in got["chinese"]["Subject"]


def test_a_title_stays_text_in_an_email_and_loses_personal_data(owner, mail):
    mailed_reviewer("english")
    compare(owner, "Shows where a parcel is.")
    title = f"Call {PHONE}\r\nBcc: x =?utf-8?q?=0Ahi?="
    owner.follow("Ask for review").press("Send to the reviewers", title=title, note="Clearer.")
    deliver_all()
    [(to, letter)] = mail.received
    assert to == ["english@example.com"] and letter["Bcc"] is None
    assert "Bcc: x" in letter["Subject"] and "=0Ahi" in letter["Subject"]
    assert PHONE not in letter["Subject"] + letter.get_content()


def test_email_that_keeps_failing_is_given_up_where_admins_see_it(owner, admin, mail):
    mailed_reviewer("english")
    mail.reply = b"451 try later"
    propose(owner)
    for _try in range(MOST_TRIES):
        deliver_all()
    admin.open("/").follow("A notification by e-mail was given up.")
    assert "Given up The mail server refused the message (code 451)." in admin.text


def test_without_a_mail_server_nothing_waits_to_be_sent(owner):
    english = mailed_reviewer("english")
    propose(owner)
    assert told(english) == [WANTED] and not Delivery.objects.exists()
