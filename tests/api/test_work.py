"""The pages' longer stories, told through the API."""

from io import BytesIO

import pytest

from skills_app.models import User
from tests.support.caller import Caller, error_of, said
from tests.support.visitor import do_queued_runs

SCANNED = "Has the courier scanned it?"


def file(name, text, encoding="utf-8"):
    content = BytesIO(text.encode(encoding))
    content.name = name
    return content


def publish(owner, reviewer, change, **fields):
    reviewer.approve(change, accepted=owner.compare(change)["broken"])
    return owner.post(f"{change}/publish", fields).json()["release"]


def test_files_are_previewed_and_become_the_first_release(db):
    User.objects.create(username="admin", is_superuser=True)
    admin = Caller("manage", "releases", user="admin")
    skills = "router: {embedder: none}\nskills: [{name: track, description: Tracks a parcel.}]"
    sent = {"skills": file("s.yaml", skills), "cases": file("c.csv", "A,B\nWhere is it,track")}
    preview = admin.client.post("/api/v1/imports", sent).json()
    assert preview["refused"]
    assert preview["rows"][0] == ["A", "B"]

    upload, columns = f"imports/{preview['id']}", {"message": 0, "expected_skill": 1}
    preview = admin.send("PUT", f"{upload}/columns", {"columns": columns}).json()
    assert (preview["refused"], preview["new_cases"], preview["is_first"]) == ([], 1, True)
    assert admin.post(f"{upload}/confirm", {"digest": preview["digest"]}).json()["release"] == 1
    assert [each["name"] for each in admin.get("skills").json()["results"]] == ["track"]


def test_an_import_names_the_encoding_that_it_assumed_and_takes_another(owner):
    table = file("c.csv", "message,skill\nİade,none", "cp1254")
    first = owner.client.post("/api/v1/imports", {"cases": table, "encoding": "cp1252"}).json()
    reading = {"file": "c.csv", "encoding": "cp1252", "line": 2, "sample": "Ýade,none"}
    assert first["encodings"] == [reading]

    def choose(name):
        return owner.send("PUT", f"{upload}/encoding", {"encoding": name})

    upload = f"imports/{first['id']}"
    assert choose("turkish").json()["error"]["code"] == "encoding_unknown"
    assert choose("utf-8").json()["refused"][0]["code"] == "encoding_unfit"
    second = choose("windows-1254").json()
    assert second["encodings"][0]["sample"] == "İade,none"
    assert owner.post(f"{upload}/confirm", {"digest": first["digest"]}).status_code == 409
    assert owner.post(f"{upload}/confirm", {"digest": second["digest"]}).status_code == 200
    assert "İade" in [each["message"] for each in owner.get("cases").json()["results"]]


def test_a_complaint_is_followed_to_its_fix(runtime, owner, reviewer):
    number = runtime.post("route", {"messages": said(SCANNED)}).json()["number"]
    assert runtime.get(f"traces/{number}").json()["skill"] != "refund_order"
    report = reviewer.post(f"traces/{number}/report", {"skill": "refund_order"}).json()
    assert [each["id"] for each in owner.get("inbox").json()["reports"]] == [report["id"]]
    assert owner.get("notifications", unread=True).json()["results"][0]["topic"] == "reported"

    change = owner.propose("refund_order", use_when=["Whether the courier has scanned it"])
    again = owner.post(f"traces/{number}/run-again", {"change": int(change.split("/")[1])})
    assert again.json()["skill"] == "refund_order"
    assert publish(owner, reviewer, change) == 2
    assert owner.get("reports").json()["results"][0]["fixed_in"] == 2
    [moved] = owner.get("releases/2/differences").json()["results"]
    assert (moved["skill"], moved["edits"][0]["field"]) == ("refund_order", "use_when")


@pytest.mark.parametrize(("ending", "live"), [("promote", 2), ("end-trial", 1)])
def test_a_release_is_tried_on_a_share(owner, reviewer, ending, live):
    publish(owner, reviewer, owner.propose("track_parcel", priority=1), share=10)
    reviewer.post("releases/2/share", {"share": 40})
    assert owner.get("canary").json()["share"] == 40
    body = {"reason": "Worse."} if ending == "end-trial" else {}
    assert reviewer.post(f"releases/2/{ending}", body).json()["live"] == live
    assert error_of(owner.get("canary")) == (404, "not_found")


def test_a_draft_is_merged_after_its_skill_has_moved(owner, reviewer):
    mine = owner.propose("track_parcel", priority=2, group="Post")
    publish(owner, reviewer, owner.propose("track_parcel", priority=1, tags=["orders"]))
    draft = f"{mine}/skills/track_parcel"
    offered = owner.get(f"{draft}/merge").json()
    assert offered["clashes"] == ["priority"]
    owner.post(f"{draft}/merge", {"onto": offered["live"], "give_way": ["priority"]})
    merged = owner.get(draft).json()
    assert (merged["priority"], merged["group"], merged["tags"]) == (1, "Post", ["orders"])


def test_a_case_is_relabelled_only_by_publishing(owner, reviewer):
    case = f"cases/{owner.get('cases').json()['results'][-1]['id']}"
    assert owner.patch(case, {"expected_skill": "none"}).status_code == 409
    change = f"changes/{owner.post('changes', {'title': 'Relabel'}).json()['id']}"
    owner.patch(f"{change}/{case}", {"expected_skill": "none"})
    assert owner.get(case).json()["expected_skill"] == "opening_hours"
    publish(owner, reviewer, change)
    assert owner.get(case).json()["expected_skill"] == "none"


def test_advice_and_likely_moves_save_nothing(owner):
    change = owner.propose("track_parcel", priority=1)
    draft, before = f"{change}/skills/track_parcel", owner.get(change).json()["digest"]
    greedy = {"summary": "Smartly handles it when closed at Christmas.", "use_when": []}
    assert owner.post(f"{draft}/advice", greedy).json()["advice"]
    assert owner.post(f"{draft}/likely", greedy).json()["moves"]
    assert owner.get(change).json()["digest"] == before


def test_each_study_gives_its_result_where_it_was_started(runtime, owner):
    number = runtime.post("route", {"messages": said("I want a refund")}).json()["number"]
    change = owner.propose("track_parcel", use_when=["I want a refund"])
    assert error_of(owner.post(f"{change}/tuning")) == (409, "too_few")
    for day in range(1, 31):
        owner.post("cases", {"message": f"Open on day {day}?", "expected_skill": "opening_hours"})
        owner.post("cases", {"message": f"Is {day} a prime?", "expected_skill": "none"})
    paths = [f"{change}/{end}" for end in ("replay", "tuning", "skills/track_parcel/suggestion")]
    assert {owner.post(path).status_code for path in paths} == {202}
    asked = owner.post(f"traces/{number}/sentences").json()["id"]
    owner.post("skills/track_parcel/ideas")
    do_queued_runs()
    for path in (*paths, f"sentences/{asked}"):
        found = owner.get(path).json()
        assert found["study"]["state"] == "finished"
        assert found["result"]

    key = owner.get("skills/track_parcel/ideas").json()["ideas"][0]["key"]
    assert owner.post("skills/track_parcel/ideas/take", {"ideas": {key: ""}}).json()["count"] == 1


def test_the_playground_is_no_traffic(runtime, owner):
    runtime.post("route", {"messages": said("I want a refund")})
    talk = owner.post("playground", {"message": "I want a refund"}).json()["talk"]
    owner.post("playground", {"message": "A-1042", "talk": talk})
    assert len(owner.get("playground", talk=talk).json()["results"]) == 2
    assert owner.get("health").json()["whole"]["turns"] == 1
    [busiest] = owner.get("health/skills").json()["results"]
    assert (busiest["skill"], busiest["turns"]) == ("refund_order", 1)
