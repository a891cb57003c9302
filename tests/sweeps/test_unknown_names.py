"""No route passes over a name that it does not know, and the schema says so."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from skills_app.actions.admin.setup import create_key
from skills_app.models import Scope
from tests.sweeps.filled import ALL_ROUTES, undone

# The schema and its page are documents, and OpenTelemetry's protocol has rules of its own.
ROUTES = sorted(
    route for route in ALL_ROUTES if " /" not in route and route not in ("GET docs", "GET schema")
)
NAMED_ONLY = ("POST traces", "PATCH traces")


@pytest.fixture
def caller(filled, admin):
    key = create_key("All", Scope.values, user=admin.user, actor=admin.user)
    return Client(headers={"Authorization": f"Bearer {key}"})


def refuses(reply, *names):
    return reply.status_code == 400 and all(n in reply.json()["error"]["message"] for n in names)


def test_every_route_names_the_fields_and_parameters_that_it_does_not_take(filled, caller):
    assert len(ROUTES) > 100
    passed_over = []
    for route in ROUTES:
        method, url, body, kind = filled.request(route)
        with undone():
            asked = f"{url}{'&' if '?' in url else '?'}userid=1&serch=a"
            if not refuses(caller.generic(method, asked, body, kind), "userid", "serch"):
                passed_over.append(f"{route}?")
            slips = {"titel": "a", "resaon": "b"}
            if kind == "application/json":
                reply = caller.generic(method, url, json.dumps(json.loads(body) | slips), kind)
            else:
                reply = caller.post(url, {"cases": SimpleUploadedFile("c.csv", b"a")} | slips)
        if route in NAMED_ONLY:
            assert (reply.status_code, reply.json()["unknown_fields"]) == (200, sorted(slips))
        elif not refuses(reply, *slips):
            passed_over.append(route)
    assert passed_over == []


def test_every_parameter_in_the_schema_is_taken_and_closed_bodies_are_marked(filled, caller):
    schema = caller.get("/api/v1/schema").json()
    for path, methods in schema["paths"].items():
        short = path.removeprefix("/api/v1/")
        for method, operation in methods.items():
            query = [p["name"] for p in operation.get("parameters", ()) if p["in"] == "query"]
            if query:
                url = f"{path.format(**filled.values_for(short))}?{'&'.join(query)}"
                with undone():
                    assert b"parameter_unknown" not in caller.generic(method, url).content, path
    shapes = schema["components"]["schemas"]
    assert shapes["NewChange"]["additionalProperties"] is False
    assert shapes["Spoken"]["additionalProperties"] is False
    assert "additionalProperties" not in shapes["SentTrace"]


def test_a_slip_inside_a_field_is_named_too(filled, caller):
    change = f"changes/{filled.rows['changes'].pk}"
    sides = {"a": {"chooser": "change"}, "b": {"chooser": "change", "plian": True}}
    for method, path, body, name in [
        ("POST", f"{change}/contest", sides, "b.plian"),
        ("PATCH", f"{change}/skills/track_parcel", {"wording": {"sumary": "A"}}, "wording.sumary"),
        ("POST", "route", {"messages": [{"role": "user", "text": "Hi"}]}, "messages.text"),
    ]:
        reply = caller.generic(method, f"/api/v1/{path}", json.dumps(body), "application/json")
        assert refuses(reply, name)


def test_what_generic_clients_and_vendors_add_is_taken(filled, caller):
    assert caller.get("/api/v1/skills?limit=1").json()["next"] is None
    messages = [
        {"role": "user", "content": "Hi", "name": "li", "id": "m1"},
        {"role": "assistant", "tool_calls": [], "reasoning_content": "Hm."},
        {"role": "user", "content": "Where is my parcel?"},
    ]
    routed = caller.post("/api/v1/route", {"messages": messages}, "application/json")
    assert routed.status_code == 200
    dismiss = f"/api/v1/alerts/{filled.rows['alerts'].pk}/dismiss"
    for empty in ((), ("", "text/plain"), ("{}", "application/x-www-form-urlencoded")):
        with undone():
            assert caller.post(dismiss, *empty).status_code == 200
