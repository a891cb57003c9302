import pytest
import yaml

from skills_app.models import Owner
from tests.support import steps
from tests.support.cast import person
from tests.support.page_steps import FIXING, LIVE, newest_skills
from tests.support.visitor import do_queued_runs


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"search": "BANK"}, ["Check a refund"]),
        ({"search": "地址"}, ["Change address"]),
        ({"level": "sensitive"}, ["Close an account"]),
        ({"state": "retired"}, []),
    ],
)
def test_the_catalogue_is_searched_and_filtered(support, filters, found):
    assert support.open("/skills").press("Search", **filters).all("td b") == found


def test_the_catalogue_counts_each_skills_cases(support):
    assert support.open("/skills?search=parcel").all("td.figure") == ["3"]


def test_a_new_skill_needs_a_case_before_it_is_published(owner, reviewer):
    owner.open("/new-skill").press(
        "Create and go on editing", title="预约取件", summary="Books a pickup."
    )
    assert owner.press("Edit another skill too").says("gate_untested")
    change, name = owner.url, owner.page.select_one("h2 a")["href"].split("/")[-1]

    owner.follow("Add a test message").press("Save", message="Book a pickup please")

    assert owner.url == change
    steps.finish(owner, reviewer)
    assert name.isascii() and newest_skills()[name]["title"] == "预约取件"


def test_a_name_that_is_taken_is_refused_with_the_text_kept(owner):
    owner.open("/new-skill").press(
        "Create and go on editing", title="Again", summary="Kept.", name="track_parcel"
    )
    assert "track_parcel" in owner.all(".notice.bad")[0]
    assert owner.all("[name=summary]") == ["Kept."]


def test_a_duplicate_starts_with_everything_that_its_source_has(owner):
    owner.open("/skills/track_parcel").follow("Duplicate").press("Create and go on editing")
    assert owner.all("h1") == ["Copy of Track a parcel"]
    assert owner.values("[name=parameters-0-name]") == ["order"]


def test_a_retired_skill_leaves_the_release_and_can_be_restored(owner, reviewer):
    owner.open("/skills/change_address").press("Retire")
    steps.finish(owner, reviewer)
    assert "change_address" not in newest_skills()
    assert owner.open("/skills?state=retired").all("td b") == ["Change address"]

    owner.follow("Change address").press("Restore this version")
    steps.finish(owner, reviewer)
    assert "change_address" in newest_skills()


def test_any_two_versions_are_compared_and_an_old_one_restored(owner, reviewer):
    steps.published(owner, reviewer)
    owner.open("/skills/track_parcel").follow("What changed").press(
        "Show", old="1.0.1", new="1.0.0"
    )
    assert owner.all("del") == [", and if the courier has scanned it"]

    owner.open("/skills/track_parcel?version=1.0.0").press("Restore this version")
    steps.finish(owner, reviewer)

    skill = newest_skills()["track_parcel"]
    assert (skill["description"], skill["version"]) == (LIVE, "1.0.2")
    old = owner.open("/skills/track_parcel?version=1.0.1").follow("Download as YAML").response
    assert yaml.safe_load(old.content)["description"] == FIXING


def test_a_comparison_can_be_stopped(owner):
    owner.open("/skills/track_parcel").press("Edit").press("Compare with live", summary=FIXING)
    owner.press("Stop comparing")
    do_queued_runs()
    assert "The comparison was stopped" in owner.reload().text


def test_a_skill_can_be_retitled_and_duplicated_before_it_is_published(owner):
    owner.open("/new-skill").press(
        "Create and go on editing", title="Pickup", summary="Books a pickup."
    )
    owner.open("/skills/pickup").follow("Change title or team").press("Save", title="Collection")
    owner.follow("Duplicate").press("Create and go on editing", name="book_pickup")
    assert owner.all("h1") == ["Copy of Collection"]
    assert owner.all("[name=summary]") == ["Books a pickup."]


def test_a_second_skill_can_be_begun_before_anything_is_published(db):
    Owner.objects.get_or_create(name="Logistics")
    admin = person("admin", is_superuser=True)
    admin.open("/new-skill").press("Create and go on editing", title="Pickup", summary="Books it.")
    assert {"New skill", "Import"} <= set(admin.open("/skills").buttons)
