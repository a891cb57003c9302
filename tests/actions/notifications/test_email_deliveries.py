"""Notifications by e-mail, against a mail server on loopback."""

import pytest
from django.utils import timezone

from skills_app.actions.notifications.deliveries import MOST_TRIES, deliver
from skills_app.models import User
from skills_app.models.notifications import Delivery
from skills_app.queries.notifications import notifications_for
from tests.support import steps
from tests.support.cast import admin, owner, person, reviewer, shop  # noqa: F401
from tests.support.receivers import mail_server
from tests.support.traffic import PHONE

WANTED = "owner asks for a review of “Track a parcel”."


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
    url = steps.review_page(steps.in_review(owner))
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
    change = steps.drafted(owner)
    title = f"Call {PHONE}\r\nBcc: x =?utf-8?q?=0Ahi?="
    steps.ask_for_review(change, owner, title)
    deliver_all()
    [(to, letter)] = mail.received
    assert to == ["english@example.com"] and letter["Bcc"] is None
    assert "Bcc: x" in letter["Subject"] and "=0Ahi" in letter["Subject"]
    assert PHONE not in letter["Subject"] + letter.get_content()


def test_email_that_keeps_failing_is_given_up_where_admins_see_it(owner, admin, mail):
    mailed_reviewer("english")
    mail.reply = b"451 try later"
    steps.in_review(owner)
    for _try in range(MOST_TRIES):
        deliver_all()
    admin.open("/").follow("A notification by e-mail was given up.")
    assert admin.says("mail_refused", code=451) and "Given up" in admin.text


def test_without_a_mail_server_nothing_waits_to_be_sent(owner):
    english = mailed_reviewer("english")
    steps.in_review(owner)
    assert notifications_for(english.user).count() == 1 and not Delivery.objects.exists()
