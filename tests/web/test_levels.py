from skills_app.models import PermissionLevel
from tests.support import steps
from tests.support.cast import person
from tests.support.page_steps import SAVE, approve, edit, finish_review, newest_skills


def add_level(admin, **typed):
    admin.open("/settings/rules").follow("Add a level")
    return admin.press("Save", **{"name": "Moves money", "key": "money"} | typed)


def edit_level(admin, name, **typed):
    return admin.open("/settings/rules").follow(name).press("Save", **typed)


def test_a_new_level_can_be_given_to_a_skill_and_then_stays(admin, owner, reviewer, refusal):
    add_level(admin)
    edit(owner).press(SAVE, level="money")
    steps.finish(owner, reviewer)
    assert newest_skills()["track_parcel"]["permission"]["level"] == "money"

    assert "Delete" not in admin.open("/settings/rules").buttons
    pk = PermissionLevel.objects.get(key="money").pk
    assert refusal(admin.post(f"/settings/levels/{pk}/delete")) == "in_use"


def test_a_level_is_deleted_only_while_no_draft_has_it(admin, owner, refusal):
    assert "Moves money" not in add_level(admin).press("Delete").text
    add_level(admin)
    steps.drafted(owner, level="money")
    assert refusal(admin.press("Delete")) == "in_use"


def test_a_level_needs_a_name_and_an_approval(admin, refusal):
    assert refusal(add_level(admin, name="")) == "name"
    assert "greater than or equal to 1" in add_level(admin, approvals=0).text
    assert "already exists" in add_level(admin, key="read").text


def test_new_rules_for_live_skills_are_a_change_of_their_own(admin, owner, reviewer):
    change = edit_level(admin, "Sensitive", confirm="").url
    assert "The customer must confirm" in admin.text and "Close an account" in admin.text
    assert "waiting for a review" in admin.open("/settings/rules").text

    steps.published(owner, reviewer)
    assert newest_skills()["close_account"]["permission"]["confirm"] is True

    assert finish_review(admin.open(change), reviewer).says("gate_approvals", given=1, needed=2)
    approve(person("second", "reviewer", ["After-sales"]), reviewer.url).press("Publish")
    assert newest_skills()["close_account"]["permission"]["confirm"] is False
    assert PermissionLevel.objects.get(key="sensitive").confirm is False

    reviewer.post("/releases/2/roll-back", reason="Too risky.", seen_live=3)
    assert PermissionLevel.objects.get(key="sensitive").confirm is True
