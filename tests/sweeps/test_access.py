from copy import deepcopy
from urllib.parse import unquote

import pytest

from skills_app.models import Scope
from tests.support.cast import person
from tests.support.visitor import Visitor
from tests.sweeps.filled import ALL_PAGES, ALL_ROUTES, holding, undone
from tests.sweeps.table import ADMIN, ALLOWED, ANYONE, BUTTONS, PAGES, WHOLE_KEY


@pytest.fixture
def people(owner, neighbour, reviewer, support, admin):
    users = [each.user for each in (owner, neighbour, reviewer, support, admin, person("no role"))]
    for user in users:
        user.set_password("password")
        user.save()
    return {user.username: user for user in users}


@pytest.fixture
def outsiders(people):
    admin = people["admin"]
    keys = {f"key: {each}": holding(admin, [each]) for each in Scope.values if each != "manage"}
    return keys | {"key: all": holding(admin, Scope.values, admin), "anonymous": Visitor()}


def test_the_table_lists_every_address():
    assert {name for names in (*PAGES, *BUTTONS) for name in names.split()} == ALL_PAGES.keys()
    assert ALLOWED.keys() == ALL_ROUTES


def test_each_page_lets_in_exactly_whom_it_should(filled, people, outsiders):
    cast = {name: Visitor(user) for name, user in people.items()} | outsiders
    for visitor in cast.values():
        visitor.client.get("/sign-in")

    def is_let_in(visitor, table, name):
        client, url = visitor.client, filled.page(name)
        cookies = deepcopy(client.cookies)
        headers = {"X-CSRFToken": cookies["csrftoken"].value}
        with undone():
            if table is BUTTONS:
                reply = client.post(url, {"message": "Hello"}, headers=headers)
            else:
                reply = client.get(url)
            if unquote(reply.get("Location", "")) == f"/sign-in?next={url}":
                reply.status_code = 403
            elif reply.status_code == 302 and table is PAGES:
                reply = client.get(reply["Location"], follow=True)
        client.cookies = cookies
        assert reply.status_code in (200, 302, 403, 404), url
        return reply.status_code < 400

    wrong = {
        name: let_in
        for table in (PAGES, BUTTONS)
        for names, allowed in table.items()
        for name in names.split()
        if (let_in := {who for who in cast if is_let_in(cast[who], table, name)}) != allowed
    }
    assert wrong == {}


def test_each_route_lets_in_exactly_whom_it_should(filled, people, outsiders):
    admin = people["admin"]
    cast = {name: holding(admin, ["manage"], user) for name, user in people.items()} | outsiders
    browser = Visitor(admin)

    def is_let_in(visitor, route):
        with undone():
            reply = visitor.client.generic(*filled.request(route))
        # A sound request may still come at the wrong moment, which is 409.
        is_absent = reply.status_code == 404 and route == "GET canary"
        assert reply.status_code < 300 or reply.status_code in (401, 403, 404, 409), reply.content
        return reply.status_code not in (401, 403, 404) or is_absent

    wrong = {
        route: let_in
        for route, allowed in ALLOWED.items()
        if (let_in := {who for who in cast if is_let_in(cast[who], route)})
        != (allowed | WHOLE_KEY if allowed >= ADMIN else allowed)
    }
    assert wrong == {}
    open_to_a_browser = {route for route in ALLOWED if is_let_in(browser, route)}
    assert open_to_a_browser == {route for route, allowed in ALLOWED.items() if allowed == ANYONE}


def test_a_deactivated_person_is_out_at_once(owner, admin):
    admin.open(f"/settings/people/{owner.user.pk}").press("Save", is_active=[])
    assert owner.open("/skills").url.startswith("/sign-in")
