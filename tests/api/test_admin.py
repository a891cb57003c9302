"""People, teams, levels, servers, keys and webhooks."""

import pytest

from skills_app.models import Scope, User
from tests.support.caller import Caller, error_of
from tests.support.model_server import ModelServer, choose
from tests.support.receivers import hook_receiver
from tests.support.visitor import Visitor, do_queued_runs


@pytest.fixture
def admin(shop):
    User.objects.create(username="admin", is_superuser=True)
    return Caller(*Scope.values, user="admin")


def test_an_invited_person_signs_in_with_their_roles_until_they_are_deactivated(admin):
    assert admin.post("teams", {"name": "Billing"}).status_code == 201
    made = admin.post("people", {"username": "new", "editor": ["Billing"], "reviewer": ["Shop"]})
    person = f"people/{made.json()['id']}"
    changed = admin.patch(person, {"editor": ["Shop"]}).json()
    assert (changed["editor"], changed["reviewer"]) == (["Shop"], ["Shop"])

    link, typed = admin.post(f"{person}/password-link").json()["link"], "a long pass phrase"
    browser = Visitor().open(link).press("Save password", password1=typed, password2=typed)
    assert "Edit" in browser.open("/skills/track_parcel").buttons
    admin.patch(person, {"is_active": False})
    assert browser.reload().url.startswith("/sign-in")


def test_a_key_gives_no_more_than_it_has(admin):
    narrow, me = Caller("manage", user="admin"), admin.get("me").json()["id"]
    for refused in (
        narrow.post("keys", {"name": "Wider", "scopes": ["reveal"]}),
        narrow.patch(f"people/{me}", {"email": "other@example.com"}),
    ):
        assert error_of(refused) == (403, "permission_denied")


def test_a_key_is_shown_once_and_stops_when_revoked(admin):
    made = admin.post("keys", {"name": "Agent"}).json()
    holding = {"Authorization": f"Bearer {made['key']}"}
    assert admin.get("skills", holding).status_code == 200
    assert made["key"] not in admin.get("keys").text + admin.get("audit").text
    assert admin.post(f"keys/{made['id']}/revoke").json()["revoked"]
    assert admin.get("skills", holding).status_code == 401


def test_a_skill_is_handed_to_another_team_on_the_record(admin, owner):
    admin.post("teams", {"name": "Billing"})
    asked = owner.patch("skills/refund_order", {"owner": "Billing"})
    assert (asked.status_code, asked.json()["owner"]) == (202, "Shop")
    admin.approve(change := f"changes/{asked.json()['change']}")
    assert owner.post(f"{change}/publish").json()["fate"] == "live"
    assert owner.patch("skills/refund_order", {"owner": "Shop"}).status_code == 403
    [event] = admin.get("audit", verb="hand_over").json()["results"]
    assert (event["before"]["owner"], event["after"]["owner"]) == ("Shop", "Billing")
    assert admin.get("audit", verb="describe_skill").json()["results"] == []


def test_a_level_can_be_added_and_deleted_only_while_unused(admin):
    level = {"key": "money", "name": "Moves money", "rank": 40, "approvals": 3}
    level |= {"confirm": True, "allow_guesses": False}
    assert admin.post("levels", level).status_code == 201
    assert error_of(admin.post("levels", level)) == (400, "invalid")
    assert admin.patch("levels/money", {"approvals": 2}).json()["approvals"] == 2
    assert admin.send("DELETE", "levels/write", b"").status_code == 409
    assert admin.send("DELETE", "levels/money", b"").status_code == 204
    assert [each["key"] for each in admin.get("levels").json()["results"]][-1] == "sensitive"


def test_a_server_is_tried_saved_and_proposed_for_routing(admin):
    with ModelServer(lambda request: choose(request, request.tools[0]["name"])) as server:
        fields = {"name": "local", "base_url": server.url, "model": "small"}
        assert admin.post("connection-tests", fields).json()["failure"] is None
    assert admin.post("endpoints", fields).status_code == 201
    assert admin.post("endpoints/local/use").json()["router"]["model"] == "small"
    assert admin.get("router").json()["model"] == ""


def test_a_model_is_set_against_the_built_in_router_and_taken(committed_db, admin):
    change = admin.propose("track_parcel", priority=1)
    with ModelServer(lambda request: choose(request, request.tools[0]["name"])) as server:
        admin.post("endpoints", {"name": "local", "base_url": server.url, "model": "small"})
        sides = {"a": {"chooser": "change"}, "b": {"chooser": "server:local"}}
        study = admin.post(f"{change}/contest", sides).json()["id"]
        do_queued_runs()
    assert admin.get(f"{change}/contest").json()["result"]
    taken = admin.post(f"{change}/contest/take", {"study": study, "side": "b"})
    assert taken.json()["router"]["model"] == "small"


@pytest.mark.parametrize(
    "slip",
    [
        {"base_url": "http://127.0.0.1/v1?key=abc"},
        {"key_variable": "SKILL_CONSOLE_SECRET_KEY"},
        {"request_fields": {"api_key": f"sk-{'a1B2' * 10}"}},
        {"modle": "small"},
    ],
)
def test_a_server_that_would_leak_a_secret_or_has_a_slip_is_refused(admin, slip):
    fields = {"name": "local", "base_url": "http://127.0.0.1/v1", "model": "small"}
    refused = admin.post("endpoints", fields | slip)
    assert refused.status_code == 400
    assert next(iter(slip)) in refused.json()["error"]["message"]


def test_a_webhooks_secret_is_given_once_and_its_test_arrives(admin):
    with hook_receiver() as receiver:
        made = admin.post("webhooks", {"name": "Ops", "kind": "json", "address": receiver.url})
        hook = f"webhooks/{made.json()['id']}"
        assert admin.post(f"{hook}/test").json()["failure"] is None
    assert made.json()["secret"].startswith("whsec_")
    assert "secret" not in admin.get(hook).json()
    assert receiver.url not in admin.get("webhooks").text


def test_rules_and_ones_own_settings_are_saved(admin):
    assert admin.patch("rules", {"retention_days": 7}).json()["retention_days"] == 7
    assert admin.patch("me", {"time_zone": "Asia/Shanghai"}).status_code == 200
    assert admin.get("me").json()["time_zone"] == "Asia/Shanghai"
    assert error_of(admin.patch("me", {"time_zone": "Mars"})) == (409, "time_zone")
    assert error_of(admin.patch("me", {"is_admin": True})) == (400, "field_unknown")


def test_a_list_comes_in_pages_with_nothing_lost_or_repeated(admin):
    for number in range(5):
        admin.post("teams", {"name": f"Team {number}"})
    for path in ("teams", "audit", "catalogue"):
        found, link = [], f"/api/v1/{path}?limit=2"
        while link:
            page = admin.client.get(link).json()
            found, link = found + page["results"], page["next"]
        assert len(found) > 2
        assert found == admin.get(path).json()["results"]
