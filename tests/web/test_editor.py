import json

import pytest

from skills_app.models import Change, Draft
from tests.support import steps
from tests.support.page_steps import (
    FIXING,
    LIVE,
    SAVE,
    autosave,
    edit,
    newest_skills,
)


def drafted():
    return Draft.objects.get(change__state="draft").definition


def new_parameter(**fields):
    row = {"name": "", "kind": "text", "item_kind": "text"} | fields
    return {"parameters": ["parameters-0", "parameters-1", "new"]} | {
        f"new-{name}": value for name, value in row.items()
    }


def test_saving_an_untouched_form_changes_nothing(owner):
    edit(owner).press("Compare with live")
    assert "Nothing differs from live" in owner.text
    assert not Draft.objects.filter(change__state="draft").exists()


def test_what_the_form_cannot_edit_survives_an_edit(owner, reviewer):
    before = newest_skills()["track_parcel"]
    edit(owner).press(SAVE, **{"parameters-1-description": "Narrows it."})
    steps.finish(owner, reviewer)
    after = newest_skills()["track_parcel"]

    before["parameters"]["properties"]["filters"]["description"] = "Narrows it."
    assert after["parameters"] == before["parameters"]
    assert "0042" in json.dumps(after)


def test_autosave_shows_a_diff_that_isolates_a_chinese_word(owner):
    answer = autosave(edit(owner, "change_address"), summary="修改配送地址。Changes the address.")
    assert "修改<del>收货</del><ins>配送</ins>地址" in answer["preview"]
    assert answer["loaded"] == drafted().digest


def test_two_saves_at_once_give_a_conflict_and_keep_the_text(owner, refusal):
    other = edit(owner).another_tab()
    other.press(SAVE, summary="Theirs.")

    owner.press(SAVE, summary="Mine.")

    assert refusal(owner) == "conflict"
    assert owner.all("[name=summary]") == ["Mine."]
    assert drafted().description == "Theirs."
    owner.press("Save mine over theirs")
    assert drafted().description == "Mine."


def test_a_parameter_is_built_from_fields(owner):
    row = new_parameter(
        name="code", examples="00123", same_shape="on", required="on", must_say="on"
    )
    edit(owner).press(SAVE, **row)
    assert drafted().properties["code"] == {
        "type": "string",
        "x-user-must-say": True,
        "examples": ["00123"],
        "pattern": "^(?:[0-9]{5})$",
    }
    assert list(drafted().required) == ["order", "code"]


@pytest.mark.parametrize(
    ("row", "field", "said"),
    [
        ({"name": "order"}, "new-name", "Another detail has this name"),
        ({"description": "Nameless"}, "new-name", "Give this detail a name"),
        ({"name": "n", "kind": "integer", "default": "many"}, "new-default", "not of the kind"),
    ],
)
def test_a_bad_parameter_is_named_and_not_saved(owner, row, field, said):
    answer = autosave(edit(owner), **new_parameter(**row))
    assert said in dict(answer["problems"])[field]
    assert answer["loaded"] is None


def test_a_list_with_no_item_type_is_caught_before_publishing(owner):
    edit(owner).press("For engineers: edit the details as JSON Schema")
    owner.press("Save", schema='{"type": "object", "properties": {"ids": {"type": "array"}}}')
    assert "ids" in owner.all("#preview .notice")[0]


def test_markup_and_template_syntax_stay_text(owner, reviewer):
    text = f"{LIVE} <script>alert(1)</script> {{{{order id}}}} {{% x %}} =1+1"
    edit(owner).press(SAVE, summary=text)
    steps.finish(owner, reviewer)
    review = f"/changes/{Change.objects.first().pk}/review"
    for url in ("/skills", "/skills/track_parcel", "/releases/2", review):
        assert "<script>alert(1)</script> {{order id}}" in reviewer.open(url).text
        assert not reviewer.page.select("main script")
    assert newest_skills()["track_parcel"]["description"] == text


def test_one_change_spans_several_skills(owner, reviewer):
    edit(owner).press(SAVE, summary=FIXING).press("Edit it in this change", add="change_address")
    owner.press(SAVE, summary="修改收货地址。")
    reviewer.open(steps.finish(owner, reviewer).get_absolute_url())
    assert reviewer.all("section.card h2") == ["Change address", "Track a parcel"]


def test_trying_a_message_shows_live_beside_the_draft(owner):
    autosave(edit(owner), summary=FIXING)
    owner.post(owner.page.find(id="try")["hx-post"], message="Has the courier scanned it?")
    assert owner.all("dd b") == ["No skill", "Track a parcel"]


def step(skill, arguments=""):
    return {"steps": "new", "new-skill": skill, "new-arguments": arguments}


def test_a_workflow_is_built_from_steps_with_placeholders(owner):
    edit(owner).press(SAVE, **step("change_address", "order={{order}}; note=For {{order}}"))
    assert drafted().steps[0].arguments == {"order": "{{order}}", "note": "For {{order}}"}
    assert "Before this can be published" not in owner.text


def test_a_cycle_or_a_retired_step_cannot_be_published(owner, reviewer):
    edit(owner).press(SAVE, **step("change_address"))
    steps.finish(owner, reviewer)
    assert (
        "lead back to itself"
        in edit(owner, "change_address").press(SAVE, **step("track_parcel")).text
    )
    assert (
        owner.open("/skills/change_address")
        .press("Retire")
        .says("lint_step_missing", step="change_address")
    )
