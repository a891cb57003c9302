import io
import re
import socket
import time
from importlib import import_module

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command

from skills_app.actions.admin.people import save_person
from skills_app.models import ApiKey, AuditEvent, Trace, User
from skills_app.tasks import sweep
from skills_app.web.views.accounts import first_admin_token
from tests.support.caller import Caller
from tests.support.traffic import sent
from tests.support.visitor import Visitor

PASSWORD, NEW_PASSWORD = "a long enough phrase", "another long phrase"


@pytest.fixture
def member(support):
    support.user.email = "staff@example.com"
    support.user.set_password(PASSWORD)
    support.user.save()
    return Visitor(support.user)


@pytest.fixture
def mailing(settings):
    settings.SENDS_EMAIL, settings.CONSOLE_URL = True, "http://testserver"


def sign_in(password=PASSWORD, login="support"):
    return Visitor().open("/traces").press("Sign in", login=login, password=password)


def choose_password(link, password=NEW_PASSWORD):
    return Visitor().open(link).press("Save password", password1=password, password2=password)


def ask_for_link(email):
    return Visitor().open("/").follow("Forgot your password?").press("Send me a link", email=email)


def code_for(secret, ahead=0):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30 + ahead))


def add_second_step(member):
    """Gives the app's secret and the recovery codes."""
    member.open("/me").follow("Add a second step").press("Go on", password=PASSWORD)
    [secret] = member.all("#secret")
    [codes] = member.press("Switch it on", code=code_for(secret)).all("#secret")
    return secret, codes.split()


def test_the_first_admin_link_works_once(db):
    link, visitor = f"/first-admin/{first_admin_token()}", Visitor()
    assert "Nobody has an account yet" in visitor.open("/").text
    assert visitor.open("/first-admin/guess").status == 404
    visitor.open(link).press(
        "Create and sign in", username="first", password1=PASSWORD, password2=PASSWORD
    )
    assert "Nothing is published yet" in visitor.text
    assert Visitor().open(link).status == 404


def test_one_click_sign_in_exists_only_in_the_demo(admin):
    visitor = Visitor().open("/")
    assert visitor.buttons == ["简体中文", "Sign in"]
    assert visitor.post("/sign-in/demo", username="admin").status == 404


def test_a_new_person_chooses_a_password_by_link_with_no_mail_server(admin, mailoutbox):
    admin.open("/settings/people").follow("Add a person")
    [link] = admin.press("Save", username="new", is_support="on").all("#secret")
    assert "sign in as new with" in Visitor().open(link).text
    assert choose_password(link).url == "/"

    assert "has been used" in Visitor().open(link).text
    assert sign_in(NEW_PASSWORD, "new").url == "/traces"
    assert mailoutbox == []


def test_two_people_cannot_share_an_address(admin, member, refusal):
    admin.open("/settings/people/new").press("Save", username="new", email="STAFF@example.com")
    assert refusal(admin) == "email"


def test_signing_in_never_leads_to_another_site(member):
    visitor = Visitor().open("/sign-in?next=//localhost:1/")
    assert visitor.press("Sign in", login="support", password=PASSWORD).url == "/"


def test_five_wrong_passwords_pause_that_account_alone(member, admin):
    admin.user.set_password(PASSWORD)
    admin.user.save()
    for port in range(5):
        guesser = Visitor()
        guesser.client.defaults["HTTP_HOST"] = f"localhost:{8000 + port}"
        assert (
            "not correct" in guesser.open("/").press("Sign in", login="support", password="x").text
        )
    assert "Too many failed" in sign_in().text
    assert sign_in(login="admin").url == "/traces"


def test_a_flood_of_sign_ins_gets_a_page_that_says_to_wait(member):
    visitor = Visitor().open("/sign-in")
    for _ in range(31):
        visitor.post("/sign-in")
    assert (visitor.status, visitor.all("h1")) == (429, ["Too many tries"])


def test_changing_a_password_signs_out_other_browsers(member):
    other = member.another_tab()
    member.open("/me").follow("Change password")
    member.press(
        "Save password", oldpassword=PASSWORD, password1=NEW_PASSWORD, password2=NEW_PASSWORD
    )
    assert member.url == "/me"
    assert other.open("/traces").url.startswith("/sign-in")
    assert sign_in(NEW_PASSWORD).url == "/traces"


def test_a_forgotten_password_is_mended_by_mail(member, mailing, mailoutbox):
    known, unknown = ask_for_link("Staff@example.com"), ask_for_link("nobody@example.com")
    assert known.text == unknown.text
    [mail] = mailoutbox
    assert choose_password(re.search(r"http://\S+", mail.body)[0]).url == "/"
    assert sign_in(NEW_PASSWORD).url == "/traces"


def test_no_link_goes_to_an_old_address(member, admin, mailing, mailoutbox):
    ask_for_link("staff@example.com")
    admin.open(f"/settings/people/{member.user.pk}").press("Save", email="new@example.com")
    ask_for_link("staff@example.com")
    [mail] = mailoutbox
    assert "has expired" in Visitor().open(re.search(r"http://\S+", mail.body)[0]).text


def test_no_link_goes_to_someone_who_has_no_password(member, mailing, mailoutbox):
    member.user.set_unusable_password()
    member.user.save()
    assert "on its way" in ask_for_link("staff@example.com").text
    assert mailoutbox == []


def test_a_mail_server_that_fails_is_logged(member, mailing, settings, caplog):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = closed.getsockname()
        assert "on its way" in ask_for_link("staff@example.com").text
    assert "did not take a message" in caplog.text


def test_the_second_step_takes_a_code_or_a_recovery_code_once(member):
    secret, codes = add_second_step(member)
    assert "shown once" in member.reload().text

    halfway = sign_in()
    assert "Incorrect code" in halfway.press("Sign in", code="000").text
    assert halfway.press("Sign in", code=code_for(secret, ahead=1)).url == "/traces"
    assert sign_in().open("/traces").url.startswith("/sign-in")
    assert sign_in().press("Sign in", code=codes[0]).url == "/traces"
    assert "Incorrect code" in sign_in().press("Sign in", code=codes[0]).text
    assert secret not in str(list(Authenticator.objects.values()))

    member.open("/me").follow("Switch off the second step").press("Switch it off")
    assert sign_in().url == "/traces"


def test_a_password_link_does_not_get_past_the_second_step(member, admin):
    add_second_step(member)
    [link] = admin.post(f"/settings/people/{member.user.pk}/link").all("#secret")
    assert choose_password(link).url == "/sign-in/code"


def test_an_admin_lets_in_someone_whose_codes_no_longer_work(member, admin, settings):
    secret, _codes = add_second_step(member)
    settings.SECRET_KEY = "another secret key"
    assert "Ask an admin" in sign_in().press("Sign in", code=code_for(secret)).text
    Visitor(admin.user).open("/settings/people").press("Switch off the second step")
    assert sign_in().url == "/traces"


def test_the_command_line_lets_in_a_locked_out_person(member, mailing):
    add_second_step(member)
    call_command("password_link", "support", "--drop-second-factor", stdout=(out := io.StringIO()))
    assert choose_password(out.getvalue().strip()).url == "/"
    with pytest.raises(CommandError, match="Nobody signs in as command line"):
        call_command("password_link", "command line")


def test_a_persons_language_comes_before_their_browsers(support):
    def language(**headers):
        return support.open("/", **headers).page.html["lang"]

    assert language(accept_language="zh-CN,zh;q=0.9") == "zh-hans"
    support.open("/me").press("Save", language="en")
    assert language(accept_language="zh-CN") == "en"
    support.open("/me").press("Save", language="zh-hans")
    assert language(accept_language="en") == "zh-hans"


def test_the_sign_in_page_can_be_switched_to_chinese(db):
    assert Visitor().open("/").press("简体中文").page.html["lang"] == "zh-hans"


def test_times_are_in_the_persons_zone_or_else_the_browsers(support):
    sent("Hello")
    Trace.objects.update(time="2026-01-01T20:00Z")

    def shown():
        return support.open("/traces").all("time")

    support.client.cookies["zone"] = "../nowhere"
    assert shown() == ["2026-01-01 20:00"]
    support.client.cookies["zone"] = "America%2FNew_York"
    assert shown() == ["2026-01-01 15:00"]
    support.open("/me").press("Save", time_zone="Asia/Shanghai")
    assert shown() == ["2026-01-02 04:00"]


def test_nobody_gives_themselves_a_role_in_their_own_settings(support):
    support.open("/me").press("Save", name="Me", is_superuser="on", email="me@example.com")
    saved = User.objects.get(username="support")
    assert (saved.name, saved.is_superuser, saved.email) == ("Me", False, "")


def link_for(member, admin):
    [link] = admin.post(f"/settings/people/{member.user.pk}/link").all("#secret")
    return link


def works(link):
    return "Save password" in Visitor().open(link).buttons


@pytest.mark.parametrize("was_before_the_upgrade", [False, True])
def test_reactivating_brings_back_no_sign_in_key_or_link(member, admin, was_before_the_upgrade):
    def set_active(is_active):
        user = User.objects.get(pk=member.user.pk)
        user.is_active = is_active
        save_person(user, roles=(), actor=admin.user)

    key, link = Caller("manage", user=member.user), link_for(member, admin)
    assert (key.get("me").status_code, member.open("/me").url, works(link)) == (200, "/me", True)
    if was_before_the_upgrade:
        User.objects.filter(pk=member.user.pk).update(is_active=False)
        import_module("skills_app.migrations.0015_lasting_deactivation").end_ways_in(apps, None)
    else:
        set_active(False)
    assert ApiKey.objects.get().revoked
    set_active(True)

    assert member.open("/me").url.startswith("/sign-in")
    assert (key.get("me").status_code, works(link)) == (401, False)
    assert admin.open("/me").url == "/me"
    assert sign_in().url == "/traces"


def test_only_the_newest_password_link_works(member, admin, mailing, mailoutbox):
    links = [link_for(member, admin)]
    halfway = Visitor().open(links[0])
    ask_for_link("staff@example.com")
    links.append(re.search(r"http://\S+", mailoutbox[0].body)[0])
    assert list(map(works, links)) == [False, True]
    links.append(link_for(member, admin))
    assert list(map(works, links)) == [False, False, True]
    halfway.press("Save password", password1=NEW_PASSWORD, password2=NEW_PASSWORD)
    assert member.open("/me").url == "/me"


@pytest.mark.parametrize(
    ("page", "button", "typed"),
    [
        ("keys", "Create a key", {"name": "Agent"}),
        ("connect", "Make a key and show the code", {"name": "Agent"}),
        ("people", "Password link", {}),
        ("people/new", "Save", {"username": "new"}),
        ("webhooks/new", "Save", {"name": "Ops", "kind": "json", "address": "http://127.0.0.1:9"}),
    ],
)
def test_reloading_makes_no_second_secret_and_shows_none(admin, page, button, typed):
    secret = r"(?:skc_|whsec_|/password/)\S{20,}"
    admin.open(f"/settings/{page}").press(button, **typed)
    made, events = re.search(secret, admin.text)[0], AuditEvent.objects.count()
    # A browser's reload repeats the last request.
    assert admin.response.wsgi_request.method == "GET"
    assert "no-store" in admin.response["Cache-Control"]
    assert made not in admin.reload().text
    assert AuditEvent.objects.count() == events


def test_expired_sessions_are_cleared(member, admin):
    expired = Session.objects.filter(pk=member.client.session.session_key)
    expired.update(expire_date="2020-01-01T00:00Z")
    sweep()
    assert not expired.exists()
    assert admin.open("/me").url == "/me"
