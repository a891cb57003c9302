import runpy

import httpx2
import pytest

import console.settings
from skills_app.models import AuditEvent, User
from tests.support.identity_provider import IdentityProvider
from tests.support.visitor import Visitor

STAFF = {"sub": "u-1", "email": "Staff@Example.com", "email_verified": True, "name": "小李"}


@pytest.fixture
def configure(settings, monkeypatch):
    """Reads the variables the way that a start of the console does."""

    def configure(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        read = runpy.run_path(console.settings.__file__)
        for name in ("SOCIALACCOUNT_PROVIDERS", "OIDC_PROVIDER_ID", "OIDC_DOMAINS"):
            setattr(settings, name, read[name])

    return configure


@pytest.fixture
def provider(configure, support):
    User.objects.filter(username="support").update(email="staff@example.com")
    with IdentityProvider() as provider:
        configure(**provider.variables)
        yield provider


def come_back(provider, visitor, claims, page="/traces"):
    """The address that the provider sends the browser back to."""
    provider.claims = claims
    link = visitor.open(page).page.find("a", string="Sign in with your company account")["href"]
    away = visitor.client.get(link)["Location"]
    return httpx2.get(away, trust_env=False).headers["Location"]


def sign_on(provider, **claims):
    visitor = Visitor()
    return visitor.open(come_back(provider, visitor, STAFF | claims))


def test_someone_whom_an_admin_added_lands_on_the_page_they_wanted(provider):
    assert sign_on(provider).url == "/traces"
    assert sign_on(provider, email="renamed@example.com").url == "/traces"
    assert [each.actor.username for each in AuditEvent.objects.filter(verb="join")] == ["support"]


def test_a_stranger_is_told_to_ask_an_admin(provider):
    visitor = sign_on(provider, email="other@example.com")
    assert "Nobody here has the address other@example.com" in visitor.text
    assert not User.objects.filter(email="other@example.com").exists()


def test_a_listed_domain_gets_an_account_with_no_roles(provider, configure, refusal):
    configure(SKILL_CONSOLE_OIDC_DOMAINS="Example.com")
    newcomer = sign_on(provider, sub="u-2", email="new@example.com")
    assert (newcomer.url, newcomer.status) == ("/traces", 403)
    assert "You use single sign-on" in newcomer.open("/password").text
    assert User.objects.get(username="new@example.com").name == "小李"
    assert refusal(sign_on(provider, sub="u-3", email="x@notexample.com")) == "unknown"


def test_an_unverified_address_counts_only_if_the_provider_is_trusted(provider, configure, refusal):
    assert refusal(sign_on(provider, email_verified=False)) == "no_email"
    configure(SKILL_CONSOLE_OIDC_TRUST_EMAIL="true")
    assert sign_on(provider, email_verified=False).url == "/traces"


def test_an_address_that_passed_to_someone_else_does_not_open_the_account(provider, admin, refusal):
    sign_on(provider)
    assert "Someone else has signed in with" in sign_on(provider, sub="u-9").text

    page = f"/settings/people/{User.objects.get(username='support').pk}"
    admin.open(page).press("Save", email="next@example.com")
    assert refusal(sign_on(provider)) == "unknown"
    assert sign_on(provider, sub="u-9", email="next@example.com").url == "/traces"


def test_another_provider_with_the_same_ids_opens_nothing(provider, configure, refusal):
    sign_on(provider)
    with IdentityProvider() as other:
        configure(**other.variables)
        assert refusal(sign_on(other, email="other@example.com")) == "unknown"


@pytest.mark.parametrize("came_before", [True, False])
def test_a_deactivated_person_stays_out(provider, came_before):
    if came_before:
        sign_on(provider)
    User.objects.filter(username="support").update(is_active=False)
    assert "has been deactivated" in sign_on(provider).text


@pytest.mark.parametrize("wrong", [{"aud": "another"}, {"iss": "http://127.0.0.1"}, {"exp": 1}])
def test_a_token_that_is_not_for_this_console_is_refused(provider, wrong):
    provider.token_claims = wrong
    assert "did not go through" in sign_on(provider).text


def test_the_way_back_works_only_in_the_browser_that_set_out(provider):
    assert "did not go through" in Visitor().open(come_back(provider, Visitor(), STAFF)).text


def test_saying_no_at_the_provider_leads_back_to_the_sign_in_page(provider):
    visitor = Visitor()
    assert "did not go through" in visitor.open(come_back(provider, visitor, {})).text


def test_passwords_still_work_while_the_provider_is_down(configure, db):
    with IdentityProvider() as provider:
        configure(**provider.variables)
    visitor = Visitor().open("/").follow("Sign in with your company account")
    assert "did not go through" in visitor.text
    assert "Sign in" in visitor.buttons
