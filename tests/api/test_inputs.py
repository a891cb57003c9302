"""Every route reads text, bounds and filters by the same rules as the pages and commands."""

import json

import pytest
from django.core.exceptions import ValidationError
from django.http import QueryDict

from skills_app.api.changes import RouterFields
from skills_app.api.traces import TraceQuery
from skills_app.core.catalogue import ROUTER_BOUNDS, RouterEdit, RouterSettings
from skills_app.formats.skills.one_file import read_one_file
from skills_app.models import Change
from skills_app.web.forms.router import RouterForm
from skills_app.web.forms.traces import TraceFilters
from tests.support.caller import error_of, said


def test_a_nul_is_replaced_in_every_part_of_a_trace(runtime):
    calls = [{"skill": "track_parcel", "arguments": {"or\0der": "A\0"}}]
    sent = {"id": "t\0", "user_id": "u\0", "messages": said("Hi\0 \\u0000"), "calls": calls}
    assert runtime.post("traces", sent).json()["stored"] == 1
    assert runtime.post("traces", sent).json()["repeated"] == 1
    assert runtime.patch("traces", {"id": "t\0", "completed": True}).json()["updated"] == 1

    [trace] = runtime.get("traces", user_id="u�").json()["results"]
    assert (trace["id"], trace["message"]) == ("t�", "Hi� \\u0000")
    assert trace["arguments"] == {"or�der": "A�"}


def test_a_nul_in_an_address_finds_nothing(runtime):
    assert error_of(runtime.get("skills/track_parcel/1%00.yaml"))[0] == 404


def test_a_nul_in_a_skills_label_is_replaced():
    written = json.dumps({"name": "a", "description": "b", "owner": "c\0"}).encode()
    assert read_one_file(written, "a.json").catalogue.skills[0].owner == "c�"


@pytest.mark.parametrize("name", [n for n, each in ROUTER_BOUNDS.items() if "max_value" in each])
def test_the_form_and_the_api_take_the_same_router_settings(name):
    least, most = ROUTER_BOUNDS[name]["min_value"], ROUTER_BOUNDS[name]["max_value"]
    field = RouterForm.base_fields[name]
    for value in (least, most):
        assert RouterFields(data={name: value}, partial=True).is_valid()
        assert getattr(RouterSettings(**{name: field.clean(value)}), name) == value
    for value in (least - 1, most + 1):
        assert not RouterFields(data={name: value}, partial=True).is_valid()
        with pytest.raises(ValidationError):
            field.clean(value)


def test_settings_that_a_file_put_past_the_bounds_still_open():
    values = {"top_k": 10**9, "examples_shown": 10**9, "model": "m" * 999}
    written = json.dumps({"by_name": {"main": {"router": {"values": values}}}})
    stored = Change._meta.get_field("assistants").from_db_value(written).by_name["main"].router
    assert stored == RouterEdit(values=values)
    assert stored.applied_to(RouterSettings()).data() == values


def test_the_page_and_the_api_read_trace_filters_alike():
    query = QueryDict("search=a&skill=none&outcome=ask&guessed=on&release=2&since=2026-01-02")
    form, serializer = (
        TraceFilters(query, {}, {"main": "Chat", "phone": "Phone"}),
        TraceQuery(data=query),
    )
    assert form.is_valid() and serializer.is_valid()
    assert serializer.validated_data == form.cleaned_data | {"id": ""}
