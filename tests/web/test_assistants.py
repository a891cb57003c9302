"""Assistants under Settings, the first page's question, and files that name an assistant."""

from io import StringIO

import pytest
from django.core.management import call_command

from skills_app.actions.changes.assistants import set_assistant
from skills_app.actions.changes.changes import open_change
from skills_app.models import AuditEvent, Change, Skill
from skills_app.queries.catalogue import live_edition
from skills_app.queries.proposal import Proposal
from skills_app.queries.reviewers import affected_owners
from skills_app.queries.staging import staged_change
from skills_app.wire.release import read_release_yaml
from tests.support.cast import person
from tests.support.steps import drafted, finish

ANSWER = "Save this answer"


def candidate():
    return Proposal(Change.objects.latest("id")).candidate


def imported(folder, heading=""):
    path = folder / "skills.yaml"
    path.write_text(f"{heading}\nskills:\n- {{name: pay, description: Pays a bill.}}\n")
    call_command("import_skills", path, "--embedder", "none", stdout=StringIO())


@pytest.fixture
def phone(owner, reviewer):
    change, fields = open_change("Phone", actor=owner.user), {"way": "route", "title": "Phone line"}
    set_assistant(change, "phone", skills=["track_parcel"], actor=owner.user, **fields)
    finish(owner, reviewer)


def test_one_assistant_meets_no_picker(owner, admin):
    assert owner.open("/settings").press("Propose a change").page.select("[name=way]")
    assert not owner.page.select("[name=has], [name=title]")
    for path in ("/new-skill", "/settings/keys", "/settings/connect"):
        assert not admin.open(path).page.select("[name^=assistant]")
    assert "Put it on staging" not in owner.open(drafted(owner).get_absolute_url()).buttons


def test_an_assistant_is_added_published_and_downloaded(owner, reviewer, admin):
    owner.open("/settings").follow("Add an assistant")
    owner.press("Create and go on editing", title="Main", way="route")
    assert owner.all("[role=alert]")
    typed = {"title": "Phone line", "has": "chosen", "skills": ["track_parcel"]}
    owner.press("Create and go on editing", **typed).press("Save in this change", top_k=2)
    finish(owner, reviewer)
    main, phone = live_edition().assistants
    assert (phone.name, phone.router.top_k, main.router.top_k) == ("phone_line", 2, 5)
    assert "Phone line" in owner.open("/releases/2").all("h2")[0]
    file = read_release_yaml(owner.follow("Phone line").response.content)
    assert [*file.catalogue.by_name] == ["track_parcel"]
    assert owner.open("/skills/track_parcel").all("#assistants a")[1:] == ["Phone line"]
    event = AuditEvent.objects.filter(verb="publish").latest("id")
    assert "Phone line" in admin.open(f"/audit/{event.pk}").text


def test_the_teams_whose_skills_an_assistant_gains_or_loses_are_affected(phone, owner):
    theirs = Skill.objects.filter(owner__name="After-sales").first()
    person("theirs", "editor", ["After-sales"])
    change = open_change("More", actor=owner.user)
    for skills, teams in (
        (["track_parcel", theirs.name], {"After-sales"}),
        ([theirs.name], {"After-sales", "Logistics"}),
    ):
        set_assistant(change, "phone", skills=skills, actor=owner.user)
        assert {team.name for team in affected_owners(change)} == teams


def test_removing_an_assistant_can_be_taken_back(phone, owner):
    owner.open("/settings").follow("Phone line").press("Propose removing it")
    assert candidate().assistant("phone") is None
    owner.press("Take out")
    assert candidate().assistants == live_edition().assistants


def test_a_new_skill_says_which_assistants_get_it(phone, owner):
    typed = {"title": "Pay", "summary": "Pays.", "assistants": ["main", "phone"]}
    owner.open("/new-skill").press("Create and go on editing", **typed)
    assert len(candidate().having("pay")) == 2
    owner.open(Change.objects.latest("id").get_absolute_url()).press("Take out")
    assert Change.objects.latest("id").assistants is None


def test_a_change_is_staged_from_its_page(phone, owner, admin):
    admin.open("/settings/keys").press("Create a key", name="T", assistant="phone", is_staging="on")
    assert "Phone line" in admin.all(".list li")[0]
    change = drafted(owner)
    owner.open(change.get_absolute_url()).press("Put it on staging")
    assert staged_change() == change
    owner.press("Take it off staging")
    assert staged_change() is None


def test_the_way_given_before_the_first_import_is_the_first_releases(db, tmp_path):
    admin = person("admin", is_superuser=True)
    assert ANSWER not in admin.open("/").press(ANSWER, way="route").buttons
    imported(tmp_path)
    assert live_edition().assistants[0].way == "route"
    assert ANSWER not in admin.open("/").buttons


def test_a_console_that_was_never_asked_changes_its_way_by_a_change(db, tmp_path):
    imported(tmp_path)
    admin = person("admin", is_superuser=True).open("/").press(ANSWER, way="route")
    assert (live_edition().assistants[0].way, candidate().assistants[0].way) == ("tools", "route")
    assert ANSWER not in admin.open("/").buttons


def test_a_file_that_states_the_way_answers_the_question(admin):
    assert ANSWER not in admin.open("/").buttons


@pytest.mark.parametrize(
    ("name", "skills"), [("phone", ("pay", "track_parcel")), ("app", ("pay",))]
)
def test_a_file_that_names_an_assistant_sets_up_that_one_alone(phone, tmp_path, name, skills):
    for _again in range(2):
        imported(tmp_path, f"assistant: {{name: {name}}}\nrouter: {{top_k: 2}}")
    named = candidate().assistant(name)
    assert (named.router.top_k, named.skills) == (2, skills)
    assert candidate().assistants[0] == live_edition().assistants[0]
    assert Change.objects.filter(state="draft").count() == 1
