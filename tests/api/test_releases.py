import pytest
import yaml

from tests.support.caller import Caller, error_of, said


@pytest.fixture
def second_release(owner, reviewer):
    change = owner.propose("opening_hours", use_when=["Are you closed at Christmas or Easter?"])
    owner.compare(change)
    reviewer.approve(change)
    assert owner.post(f"{change}/publish").json()["release"] == 2


def test_an_empty_console_has_no_release_to_fetch_or_route_with(db):
    caller = Caller()
    assert error_of(caller.get("releases/live.yaml")) == (404, "not_found")
    assert error_of(caller.post("route", {"messages": said("Hello")})) == (409, "no_release")


def test_live_is_the_same_bytes_as_its_number(runtime):
    live = runtime.get("releases/live.yaml", {"Accept": "text/yaml"})
    assert live.content == runtime.get("releases/1.yaml").content
    assert live["Content-Type"] == "application/yaml; charset=utf-8"
    release = yaml.safe_load(live.content)
    assert (release["format"], release["release"], len(release["skills"])) == (1, 1, 3)
    assert runtime.get("skills").json()["results"] == release["skills"]
    assert runtime.get("releases/2.yaml").status_code == 404


@pytest.mark.parametrize("written", ["{}", "W/{}", '"other", {}'])
def test_an_unchanged_release_answers_304(runtime, written):
    etag = runtime.get("releases/live.yaml")["ETag"]
    again = runtime.get("releases/live.yaml", {"If-None-Match": written.format(etag)})
    assert (again.status_code, again.content, again["ETag"]) == (304, b"", etag)


def test_a_runtime_follows_a_publish_and_a_rollback(runtime, reviewer, second_release):
    def routed():
        decision = runtime.post("route", {"messages": said("Closed at Christmas?")}).json()
        return decision["release"], decision["skill"]

    first = runtime.get("releases/1.yaml")
    second = runtime.get("releases/live.yaml", {"If-None-Match": first["ETag"]})
    assert (yaml.safe_load(second.content)["release"], routed()) == (2, (2, "opening_hours"))
    undone = reviewer.post("releases/1/roll-back", {"reason": "Complaints.", "live": 2})
    assert undone.json()["live"] == 1
    back = runtime.get("releases/live.yaml", {"If-None-Match": second["ETag"]})
    assert (back.content, back["ETag"], routed()) == (first.content, first["ETag"], (1, "none"))
    assert runtime.get("releases/2.yaml").content == second.content


def test_a_rollback_needs_a_reviewer_a_reason_and_the_live_number(
    reviewer, outsider, second_release
):
    path = "releases/1/roll-back"
    assert outsider.post(path, {"reason": "Why not.", "live": 2}).status_code == 403
    assert error_of(reviewer.post(path, {"reason": " ", "live": 2})) == (400, "invalid")
    assert error_of(reviewer.post(path, {"reason": "Complaints.", "live": 7})) == (409, "moved")


def test_a_release_in_another_format_and_one_version_of_a_skill(runtime):
    tools = runtime.get("releases/live/openai").json()
    assert "track_parcel" in {tool["function"]["name"] for tool in tools}
    assert "openai" in runtime.get("releases/live/pdf").json()["error"]["message"]
    version = yaml.safe_load(runtime.get("skills/track_parcel/1.0.0.yaml").content)
    assert (version["name"], version["version"]) == ("track_parcel", "1.0.0")
