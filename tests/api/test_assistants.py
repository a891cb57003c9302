"""One release serves each assistant its own skills, and a staging key the change on staging."""

import hashlib

import pytest
from django.core.management import CommandError, call_command

from skills_app.models import Announcement, AuditEvent, User
from skills_app.wire.release import read_release_yaml
from tests.support.caller import Caller, create_key, error_of

PHONE = {"title": "Phone line", "way": "route", "skills": ["track_parcel", "opening_hours"]}
ALL = {"track_parcel", "opening_hours", "refund_order"}
FILES = ("releases/live.yaml", "releases/live/openai", "releases/live/skill-md", "releases/2.yaml")


def holder(*options):
    caller = Caller("releases")
    caller.client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {create_key(*options)}"
    return caller


def opened(owner):
    return f"changes/{owner.post('changes', {'title': 'Assistants'}).json()['id']}"


def put(owner, change, name="phone", **fields):
    return owner.send("PUT", f"{change}/assistants/{name}", PHONE | fields)


def finish(change, owner, reviewer, **publication):
    run = owner.compare(change)["id"]
    results = owner.get(f"runs/{run}/results").json()["results"]
    broken = [each["case"]["id"] for each in results if each["movement"] == "broken"]
    assert reviewer.approve(change, accepted=broken, comment="Known.").status_code == 201
    answer = reviewer.post(f"{change}/publish", publication)
    assert answer.status_code == 200, answer.json()


def served(caller, path="releases/live.yaml", **query):
    return read_release_yaml(caller.get(path, **query).content)


@pytest.fixture
def phone(owner, reviewer):
    change = opened(owner)
    assert put(owner, change).status_code == 200
    finish(change, owner, reviewer)
    return holder("--assistant", "phone")


def test_each_key_gets_its_own_assistants_skills_in_every_form(phone, runtime, owner):
    file = served(phone).catalogue
    assert (file.assistant, file.way, {*file.by_name}) == ("phone", "route", {*PHONE["skills"]})
    assert {*served(runtime).catalogue.by_name} == ALL
    tools = phone.get("releases/live/openai").json()
    assert {tool["function"]["name"] for tool in tools} == {*PHONE["skills"]}
    assert {skill["name"] for skill in phone.get("skills").json()["results"]} == {*PHONE["skills"]}
    assert phone.get("skills/track_parcel/1.0.0.yaml").status_code == 200
    assert error_of(phone.get("skills/refund_order/1.0.0.yaml")) == (404, "not_found")
    assert phone.get("releases/live.yaml", assistant="main").status_code == 403
    assert {*owner.get("releases/2", assistant="phone").json()["versions"]} == {*PHONE["skills"]}
    assert owner.get("skills/refund_order").json()["assistants"] == ["main"]
    listed = owner.get("assistants").json()["results"]
    assert [(each["name"], each["skills"], each["agreement"]) for each in listed] == [
        ("main", None, None),
        ("phone", sorted(PHONE["skills"]), None),
    ]
    for path in FILES:
        first = phone.get(path)
        again = phone.get(path, headers={"If-None-Match": first["ETag"]})
        assert (again.status_code, first["X-Release"], again["X-Release"]) == (304, "2", "2")
        assert runtime.get(path, headers={"If-None-Match": first["ETag"]}).status_code == 200


def test_the_record_and_the_news_name_an_assistant_that_moved(phone):
    event = AuditEvent.objects.filter(verb="publish").latest("id")
    assert event.after["assistants"]["phone"]["skills"] == sorted(PHONE["skills"])
    assert Announcement.objects.latest("id").finding.args["assistants"] == "Phone line"


def test_a_key_whose_assistant_is_gone_is_told_so(phone, owner, reviewer, capsys):
    change = opened(owner)
    assert error_of(owner.send("DELETE", f"{change}/assistants/main", b"")) == (409, "main")
    owner.send("DELETE", f"{change}/assistants/phone", b"")
    finish(change, owner, reviewer)
    for path in ("releases/live.yaml", "releases/live/mcp", "releases/1.yaml", "skills"):
        answer = phone.get(path)
        assert (answer.status_code, "phone" in answer.json()["error"]["message"]) == (404, True)
    assert served(phone, "releases/2.yaml").number == 2
    with pytest.raises(CommandError, match="phone"):
        call_command("export_release", "--assistant", "phone")
    with pytest.raises(CommandError, match="phone"):
        create_key("--assistant", "phone")


def test_a_conversation_gets_the_same_side_of_a_trial_in_every_form(phone, owner, reviewer):
    finish(owner.propose("opening_hours", priority=1), owner, reviewer, share=50)
    sides = {
        (
            served(phone, conversation_id=f"c{n}").number,
            phone.get("releases/live/openai", conversation_id=f"c{n}")["X-Release"],
        )
        for n in range(8)
    }
    assert sides == {(2, "2"), (3, "3")}
    assert phone.get("releases/live.yaml")["X-Canary-Release"] == "3"
    staging = holder("--staging")
    answers = [staging.get("releases/live.yaml", conversation_id=f"c{n}") for n in range(8)]
    assert {(each["X-Release"], each.get("X-Canary-Release")) for each in answers} == {("2", None)}


@pytest.mark.parametrize(
    ("name", "fields", "error"),
    [
        ("a b", {}, (409, "name")),
        ("MAIN", {}, (409, "name")),
        ("phone", {"skills": ["fly"]}, (409, "skills")),
        ("phone", {"way": "guess"}, (400, "invalid")),
        ("phone", {"router": {"top": 1}}, (400, "field_unknown")),
        ("phone", {"router": {"embedder": "folder:x"}}, (403, "permission_denied")),
    ],
)
def test_a_bad_assistant_is_refused_and_leaves_nothing(owner, name, fields, error):
    change = opened(owner)
    assert error_of(put(owner, change, name, **fields)) == error
    assert owner.get(change).json()["assistants"] == []


def test_what_is_left_out_stays_and_an_edit_back_to_live_is_no_edit(phone, owner):
    change = opened(owner)
    path = f"{change}/assistants/phone"
    owner.send("PUT", path, {"way": "tools", "router": {"top_k": 2}})
    held = owner.get(path).json()
    assert (held["title"], held["way"], len(held["skills"])) == ("Phone line", "tools", 2)
    assert owner.get(f"{change}/router", assistant="phone").json()["top_k"] == 2
    assert owner.get(f"{change}/router").json()["top_k"] == 5
    owner.send("PUT", path, {"way": "route", "router": {"top_k": 5}})
    assert owner.get(change).json()["assistants"] == []


@pytest.mark.parametrize(
    ("said", "takers"),
    [(None, {"main"}), (["phone"], {"phone"}), (["main", "phone"], {"main", "phone"})],
)
def test_a_new_skill_goes_to_the_assistants_that_it_names(phone, owner, said, takers):
    skill = {"name": "pay", "owner": "Shop", "description": "Pays a bill.", "assistants": said}
    change = opened(owner)
    assert owner.post(f"{change}/skills", skill).status_code == 201
    held = {n: owner.get(f"{change}/assistants/{n}").json()["skills"] for n in ("main", "phone")}
    assert {name for name, skills in held.items() if skills is None or "pay" in skills} == takers
    assert {*(held["main"] or ALL)} >= ALL


def test_a_staging_key_follows_the_one_change_on_staging(owner, reviewer, runtime):
    staging, live = holder("--staging"), runtime.get("releases/live.yaml").content
    assert staging.get("releases/live.yaml").content == live
    first, second = (owner.propose("opening_hours", priority=n) for n in (1, 2))
    for change, priority in ((first, 1), (second, 2)):
        assert owner.send("PUT", f"{change}/staging", b"").json()["is_staged"]
        file = served(staging)
        assert (file.number, file.matches_digest) == (1, True)
        assert file.catalogue.by_name["opening_hours"].definition.priority == priority
    answer = staging.get("releases/live.yaml")
    assert hashlib.sha256(answer.content).hexdigest() in answer["ETag"]
    assert staging.get("releases/live.yaml", {"If-None-Match": answer["ETag"]}).status_code == 304
    assert runtime.get("releases/live.yaml").content == live
    assert not owner.get(first).json()["is_staged"]
    finish(second, owner, reviewer)
    assert "X-Staged-Change" not in staging.get("releases/live.yaml")
    owner.send("PUT", f"{first}/staging", b"")
    owner.post(f"{first}/discard")
    assert staging.get("releases/live.yaml").content == runtime.get("releases/live.yaml").content
    verbs = AuditEvent.objects.filter(verb__contains="stage").order_by("id")
    assert [each.verb for each in verbs] == ["stage", "unstage", "stage", "stage"]


def test_a_draft_that_holds_a_secret_is_never_served(owner):
    staging, change = holder("--staging"), owner.propose("opening_hours", priority=1)
    owner.send("PUT", f"{change}/staging", b"")
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    owner.patch(f"{change}/skills/opening_hours", {"instructions": f"Use {secret}"})
    assert secret not in staging.get("releases/live.yaml").content.decode()
    assert error_of(owner.send("PUT", f"{change}/staging", b"")) == (409, "secret")
    owner.patch(f"{change}/skills/opening_hours", {"instructions": "Ask."})
    assert "X-Staged-Change" in staging.get("releases/live.yaml")


def test_a_staging_key_can_try_an_assistant_before_it_is_published(owner):
    put(owner, change := opened(owner))
    User.objects.filter(username="owner").update(is_superuser=True)
    admin = Caller("manage", "releases", user="owner")
    wanted = {"name": "Try", "scopes": ["releases"], "assistant": "phone", "staging": True}
    made = admin.post("keys", wanted).json()
    assert (made["assistant"], made["staging"]) == ("phone", True)
    admin.client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {made['key']}"
    assert admin.get("releases/live.yaml").status_code == 404
    owner.send("PUT", f"{change}/staging", b"")
    assert served(admin).catalogue.assistant == "phone"
