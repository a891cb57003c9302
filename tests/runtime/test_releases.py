import pytest

from skills_app.actions.releases.canary import end_canary, promote, set_share
from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.formats.skills.release import release_yaml
from skills_app.models import Release, Trace
from skills_app.queries.catalogue import catalogue_of
from skills_app.routers.routers import route_once
from skills_app.runtime import ReleaseError, Runtime
from skills_app.wire.release import read_release_yaml
from tests.runtime.link import DOWN
from tests.runtime.shop import (
    CANCEL,
    ROOT,
    WHERE,
    Shop,
    call,
    eventually,
    handle,
    names,
    trace_of,
)
from tests.support.caller import Caller, said

DEMO = ROOT / "skills_app/demo/data"
REWORDED = "Says where a parcel is, and who carries it."
CONVERSATIONS = [f"c{number}" for number in range(30)]


def releases_met(runtime):
    return [runtime.record("Hello", [], conversation_id=each).release for each in CONVERSATIONS]


def test_the_loaded_catalogue_is_the_compared_one_and_routes_the_same(link):
    shop = Shop(link, DEMO / "skills.yaml")
    release = shop.publish(
        "track_parcel", "Shows: {{order id}}, <script>, =1+1, no, 包裹 🎁\n- yes"
    )
    assert read_release_yaml(bytes(release.files.get().yaml)).catalogue == catalogue_of(
        release, "main"
    )
    messages = [WHERE, CANCEL, "Move my delivery to Saturday", "I want a refund", "Hi", "退款"]
    with Runtime(shop.url, key=shop.key) as runtime:
        turns = [runtime.route(message) for message in messages]
        assert len({turn.outcome for turn in turns}) > 2
        for message, turn in zip(messages, turns, strict=True):
            sent = trace_of(runtime, turn).exchange
            theirs = route_once(
                release.snapshot_id, Conversation.of(message, sent.conversation.today), way="route"
            )
            assert (sent.decision.outcome, sent.decision.calls) == (theirs.outcome, theirs.calls)
            for part in ("shortlist", "missed"):
                expected = tuple(each.replace(against="") for each in getattr(theirs, part))
                assert getattr(sent.decision, part) == expected


def test_a_runtime_follows_a_retirement_and_a_rollback_by_etag(shop, connect):
    runtime = connect()
    calls = handle(runtime, opening_hours="Nine to five.")
    assert runtime.refresh()
    assert [status for _, _, status in shop.link.answered] == [200, 304]

    shop.publish("opening_hours", None)
    assert runtime.refresh()
    assert "opening_hours" not in names(runtime)
    assert runtime.route("What are the opening hours?").skill != "opening_hours"
    assert (call(runtime, "opening_hours").meta["code"], calls) == ("S4001", [])

    shop.roll_back(1)
    assert runtime.refresh()
    turn = runtime.route("What are the opening hours?")
    assert (turn.release, turn.run()[0].result) == (1, "Nine to five.")


def test_it_refreshes_unasked(shop, connect):
    runtime = connect(refresh_seconds=0.05)
    shop.publish("opening_hours", None)
    assert eventually(lambda: "opening_hours" not in names(runtime))


def test_a_skill_retired_while_the_user_decides_does_not_run(shop, connect):
    runtime = connect()
    calls, turn = handle(runtime, cancel_order="Cancelled."), runtime.route(CANCEL)
    [question] = turn.run()
    shop.publish("cancel_order", None)
    runtime.refresh()
    [result] = turn.run(confirmed=question.meta["confirmation"])
    assert (result.meta["code"], calls) == ("S4001", [])


def test_the_last_good_copy_outlasts_any_outage_and_a_restart(shop, connect, caplog):
    runtime = connect()
    release = shop.publish("opening_hours", None)
    runtime.refresh()
    cut_short = bytes(release.files.get().yaml).partition(b'- name: "refund"')[0]
    assert 0 < len(cut_short) < len(release.files.get().yaml)
    held = runtime.tools()
    for answer in [DOWN, (503, b""), (401, b"{}"), (200, b"<html>"), (200, b""), (200, cut_short)]:
        shop.link.cut(answer)
        assert not runtime.refresh()
        assert runtime.tools() == connect().tools() == held
    assert "last good release" in caplog.text
    assert connect().route(WHERE).skill == "track_parcel"

    shop.roll_back(1)
    shop.link.mend()
    assert "opening_hours" in names(connect())


def test_with_no_copy_the_cause_is_named(shop, connect, tmp_path):
    with pytest.raises(ReleaseError, match=r"401.*unknown or has been revoked"):
        connect(key="wrong")
    connect()
    [copy] = (tmp_path / "cache").glob("*.json")
    assert shop.key not in copy.read_text()
    copy.write_text("{")
    shop.link.cut()
    with pytest.raises(ReleaseError, match="could not be reached"):
        connect()


def test_the_key_can_come_from_the_environment_and_no_cache_is_needed(
    shop, connect, monkeypatch, tmp_path
):
    with pytest.raises(ValueError, match="SKILL_CONSOLE_KEY"):
        connect(key=None)
    monkeypatch.setenv("SKILL_CONSOLE_KEY", shop.key)
    (tmp_path / "a-file").touch()
    assert connect(key=None, cache=tmp_path / "a-file").route(WHERE).outcome == "call"


def test_a_canary_gets_the_conversations_that_the_route_api_gives_it(shop, connect):
    runtime, api = connect(), Caller("route")
    canary = shop.publish("track_parcel", REWORDED, share=30)
    runtime.refresh()
    assert ("GET", "/api/v1/releases/live.yaml", 304) in shop.link.answered
    met = releases_met(runtime)
    bodies = [{"messages": said("Hello"), "conversation_id": each} for each in CONVERSATIONS]
    assert met == [api.post("route", body).json()["release"] for body in bodies]
    assert set(met) == {1, 2}
    tried = CONVERSATIONS[met.index(2)]
    assert REWORDED in str(runtime.tools(conversation_id=tried))
    assert REWORDED not in str(runtime.tools())
    assert trace_of(runtime, runtime.route(WHERE, conversation_id=tried)).release_number == 2

    set_share(canary, 70, actor=shop.admin)
    runtime.refresh()
    wider = releases_met(runtime)
    assert wider != met
    assert all(now >= before for now, before in zip(wider, met, strict=True))

    shop.link.cut()
    assert releases_met(connect()) == wider

    shop.link.mend()
    promote(canary, actor=shop.admin)
    runtime.refresh()
    assert set(releases_met(runtime)) == {2}


def test_an_ended_canary_is_not_brought_back_by_a_restart(shop, connect):
    canary = shop.publish("track_parcel", REWORDED, share=99)
    runtime = connect()
    assert 2 in releases_met(runtime)
    end_canary(canary, reason="Worse.", actor=shop.admin)
    runtime.refresh()
    shop.link.cut()
    assert set(releases_met(runtime)) == set(releases_met(connect())) == {1}


def test_live_is_served_until_the_canary_can_be_fetched(shop, connect):
    shop.publish("track_parcel", REWORDED, share=99)
    shop.link.fault = lambda method, path, body: DOWN if path.endswith("2.yaml") else None
    runtime = connect()
    assert set(releases_met(runtime)) == {1}
    shop.link.mend()
    runtime.refresh()
    assert 2 in releases_met(runtime)


def test_a_release_file_is_followed_and_a_half_written_one_is_not(shop, load, tmp_path):
    path, first = tmp_path / "release.yaml", bytes(Release.objects.get().files.get().yaml)
    path.write_bytes(first)
    runtime = load(path)
    assert runtime.route(WHERE).release == 1
    path.write_bytes(first.partition(b'- name: "refund"')[0])
    assert not runtime.refresh()
    assert "refund" in names(runtime)
    path.write_bytes(release_yaml(Catalogue(), 2))
    assert runtime.refresh()
    assert (runtime.tools(), runtime.route(WHERE).outcome) == ([], "none")
    assert runtime.flush()
    assert not Trace.objects.exists()


def test_a_file_that_cannot_be_read_is_named(load, tmp_path):
    with pytest.raises(ReleaseError, match=r"absent\.yaml"):
        load(tmp_path / "absent.yaml")
    (tmp_path / "bad.yaml").write_text("skills:\n  - description: No name.")
    with pytest.raises(ReleaseError, match=r"bad\.yaml:2:skill_unnamed"):
        load(tmp_path / "bad.yaml")


def test_tools_come_in_each_vendors_shape(runtime):
    runtime.tools()[0]["function"]["name"] = "changed"
    assert runtime.tools()[0]["function"]["name"] == "track_parcel"
    assert runtime.tools("anthropic")[0]["input_schema"]["required"] == ["order"]
    assert runtime.tools("mcp")[0]["annotations"] == {"readOnlyHint": True}
    with pytest.raises(ValueError, match="openai, anthropic, mcp"):
        runtime.tools("yaml")
