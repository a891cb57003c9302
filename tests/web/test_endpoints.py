"""Model servers: trying one, its address, and removing it."""

import pytest
from django.core.exceptions import ValidationError

from skills_app.actions.admin.connection import try_connection
from skills_app.actions.admin.endpoints import delete_endpoint, use_endpoint
from skills_app.actions.guards import Refused
from skills_app.models import Change, Endpoint, Scope
from skills_app.routers.routers import server_of
from tests.providers.two_apis import GO_TO_RESPONSES, TwoApis
from tests.support import steps
from tests.support.caller import Caller, error_of
from tests.support.model_server import ModelServer, http_error, in_turn
from tests.support.page_steps import add_server
from tests.support.shop_model import by_keyword


@pytest.mark.parametrize("chat", [GO_TO_RESPONSES, http_error(404), http_error(400, "Bad turn.")])
def test_testing_a_connection_finds_the_api_and_saving_keeps_it(admin, chat):
    with TwoApis(in_turn(chat)) as server:
        assert add_server(admin, server, "Test connection").all(".notice.good")
    assert "function_call_output" in server.requests[-1].text
    admin.press("Save")
    assert server_of(Endpoint.objects.get()).api == "responses"


@pytest.mark.parametrize("is_chat", [True, False])
def test_when_neither_api_works_the_one_that_exists_gives_the_reason(admin, is_chat):
    replies = [in_turn(http_error(400, "No tools here.")), in_turn(http_error(404))]
    with TwoApis(*(replies if is_chat else replies[::-1])) as server:
        trial = try_connection(Endpoint(name="a", base_url=server.url, model="m"), actor=admin.user)
    assert trial.decision.error.args["detail"] == "No tools here."


def test_an_address_keeps_its_version_and_loses_the_apis_path():
    typed = (
        "https://example.com/openai/deployments/a/chat/completions?api-version=2025-01-01-preview"
    )
    (endpoint := Endpoint(name="a", base_url=typed, model="m")).clean_fields()
    assert endpoint.base_url == typed.replace("/chat/completions", "")


@pytest.mark.parametrize("end", ["?key=a", "?api-version=v1&key=a", "?api-version=sk-a1b2", "#a"])
def test_an_address_has_no_room_for_a_key(end):
    with pytest.raises(ValidationError, match="base_url"):
        Endpoint(name="a", base_url=f"https://example.com/v1{end}", model="m").clean_fields()


def test_a_server_can_be_removed_once_no_open_change_names_it(admin):
    api = Caller(*Scope.values, user=admin.user.username)
    with TwoApis() as server:
        fields = {"name": "local", "base_url": server.url, "model": "m"}
        assert api.post("connection-tests", fields).json()["api"] == "responses"
    assert api.post("endpoints", fields | {"api": "responses"}).json()["api"] == "responses"
    assert api.post("endpoints/local/use", {"assistant": "nobody"}).status_code in (404, 409)
    api.post("endpoints/local/use")
    assert error_of(api.send("DELETE", "endpoints/local", b"")) == (409, "in_use")
    assert "Remove this server" not in admin.open("/settings/models").follow("local").buttons
    admin.another_tab().post(f"{Change.objects.first().get_absolute_url()}/discard")
    admin.reload().press("Remove this server")
    assert not Endpoint.objects.exists()
    assert admin.open("/audit").status == 200


def test_a_server_that_an_old_release_names_stays(committed_db, admin, reviewer):
    with ModelServer(by_keyword) as server:
        endpoint = Endpoint.objects.create(name="a", base_url=server.url, model="m")
        change = use_endpoint(endpoint, "main", actor=admin.user)
        steps.compare(change, admin)
    steps.publish(steps.approve(steps.ask_for_review(change, admin), reviewer), reviewer)
    steps.roll_back(1, reviewer)
    with pytest.raises(Refused):
        delete_endpoint(endpoint, actor=admin.user)
