import sqlite3
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from skills_app.actions.traffic.erasure import erase_user
from skills_app.models import AuditEvent, Change, Console, EvalCase, ModelReply, Study, Trace
from skills_app.tasks import sweep
from tests.support import steps
from tests.support.cast import person
from tests.support.model_server import ModelServer, http_error, tool_calls
from tests.support.page_steps import FIXING, GREEDY, LIVE, add_server, edit
from tests.support.shop_model import by_keyword
from tests.support.traffic import PHONE, sent
from tests.support.visitor import do_queued_runs

LATE = "The refund is late and missing"


def draft(owner, summary=GREEDY):
    steps.drafted(owner, summary)
    return replay_url()


def replay_url():
    return f"/changes/{Change.objects.first().pk}/replay"


def run(visitor, url, button="Start the replay", **typed):
    visitor.open(url).press(button, **typed)
    do_queued_runs()
    return visitor.reload()


def label(visitor, button, **typed):
    return visitor.press(button, **typed).press("Save the test message")


def with_model(admin, server):
    add_server(admin, server).press("Use for routing")
    return replay_url()


def test_a_replay_lists_only_what_would_move_masked_and_once(owner):
    for text in (f"{LATE} {PHONE}", f"{LATE} {PHONE}", "Where is my parcel?"):
        sent(text)
    run(owner, draft(owner))
    assert owner.all(".verdict") == ["2 of 3 real messages would go somewhere else."]
    [row] = owner.all(".move")
    assert "live: Check a refund · this change: Track a parcel · said 2 times" in row
    assert LATE in row
    assert PHONE not in owner.response.text
    assert len(owner.all(".primary")) == 1


def test_tries_old_messages_and_those_past_the_cap_are_left_out(owner, refusal):
    sent(f"{LATE}, long ago", time=timezone.now() - timedelta(31))
    sent(f"{LATE}, earlier", time=timezone.now() - timedelta(1))
    sent("Where is my parcel?")
    owner.post("/playground", message=LATE)
    assert Trace.objects.count() == 4
    url = draft(owner)
    assert owner.open(url).all(".tick") == ["The newest 2 messages"]
    assert "1 real message would stay" in run(owner, url, most=1).text
    assert refusal(owner.press("Replay again", most=2001)) == "most"


def test_a_label_makes_a_case_with_stand_ins(owner):
    others = ["close_account", "none", "ask back"]
    for letter in "abcde":
        sent(f"{LATE} {PHONE} {letter}")
    label(label(run(owner, draft(owner)), "Live was right"), "The change is right")
    for expected in others:
        label(owner, "This one is right", expected=expected)
    rows = EvalCase.objects.exclude(source=None)
    assert [row.case.expected for row in rows] == ["refund_status", "track_parcel", *others]
    assert all(row.message.startswith(LATE) and PHONE not in row.message for row in rows)
    assert owner.text.count("Test message · Should be") == 5
    assert "Live was right" not in owner.buttons


def test_what_a_label_keeps_is_shown_first_and_can_be_edited(owner):
    sent(f"{LATE}, says zebra")
    before = EvalCase.objects.count()
    run(owner, draft(owner, f"{LIVE} {LATE}.")).press("Live was right")
    assert owner.all("textarea") == [f"{LATE}, says zebra"]
    assert EvalCase.objects.count() == before
    owner.press("Save the test message", **{"kept-message_0": f"{LATE}, he says"})
    assert EvalCase.objects.last().message == f"{LATE}, he says"
    assert "Should be Check a refund" in owner.all(".move")[0]


def test_a_message_is_never_labelled_twice_or_with_nothing(owner, refusal):
    sent(LATE)
    before = EvalCase.objects.count()
    second, third = run(owner, draft(owner)).another_tab(), owner.another_tab()
    assert refusal(label(owner.another_tab(), "This one is right")) == "no_label"
    assert (
        refusal(label(owner.another_tab(), "This one is right", expected="nope")) == "unknown_skill"
    )
    label(owner, "Live was right")
    assert not label(second, "Live was right").all(".notice")
    assert refusal(label(third, "The change is right")) == "case_exists"
    assert EvalCase.objects.count() == before + 1


def test_a_message_that_is_a_case_already_shows_its_label(owner):
    sent("My refund is late and missing!")
    assert "Should be Check a refund" in run(owner, draft(owner)).all(".move")[0]


def test_erased_and_expired_words_leave_the_replay(owner, admin):
    sent(f"{LATE}, zebra", user_id="u1")
    sent(f"{LATE}, walrus", time=timezone.now() - timedelta(5))
    stale = run(owner, draft(owner)).another_tab()
    kept = str([*Study.objects.values(), *AuditEvent.objects.values()])
    assert "zebra" in owner.text and "zebra" not in kept

    erase_user("u1", actor=admin.user)
    Console.objects.update(retention_days=2)
    sweep()

    assert "2 of them have since been erased" in owner.reload().text
    assert "zebra" not in owner.text and "walrus" not in owner.text
    assert "has been erased" in stale.press("Live was right").text


def test_the_page_says_when_the_draft_or_live_has_moved_on(owner, neighbour, reviewer):
    sent(LATE)
    url = draft(owner)
    assert "out of date" not in run(owner, url).text
    draft(owner, FIXING)
    assert "The change has been edited since" in owner.open(url).text
    assert owner.all(".primary") == ["Replay again"]
    assert "out of date" not in run(owner, url, "Replay again").text
    steps.published(
        neighbour, reviewer, "Says when a refund will reach your bank.", "refund_status"
    )
    assert "A different release has gone live since" in owner.open(url).text


def test_markup_in_a_message_stays_text(owner):
    sent(f"{LATE} <i>{{{{ 7 }}}}</i>")
    assert "<i>{{ 7 }}</i>" in run(owner, draft(owner)).all(".move")[0]


def test_an_empty_page_says_how_to_start(owner):
    edit(owner)
    assert "Ask an admin to connect" in owner.open(replay_url()).text
    sent(LATE)
    assert "Edit a skill first" in owner.reload().text
    assert "no message could move" in owner.post(replay_url(), most=1).all(".notice")[0]


def test_a_stopped_replay_shows_nothing_and_a_closed_change_starts_none(owner, refusal):
    sent(LATE)
    url = draft(owner)
    owner.open(url).press("Start the replay").press("Stop")
    do_queued_runs()
    assert "It was stopped" in owner.reload().text and not owner.all(".move")
    owner.post(url.replace("replay", "discard"))
    assert refusal(owner.open(url).post(url, most=1)) == "closed"


def test_calls_are_announced_and_nothing_said_is_cached(committed_db, admin):
    def vectors():
        with sqlite3.connect(Path(settings.CONSOLE_HOME, "cache/vectors.sqlite3")) as database:
            return database.execute("SELECT count(*) FROM vectors").fetchone()

    sent("Where is my parcel?")
    with ModelServer(by_keyword) as server:
        url = with_model(admin, server)
        admin.open(url.replace("replay", "router"))
        admin.press("Save in this change", embedder="openai:e", embedder_endpoint="local")
        run(admin, url)
        of_skills = vectors()
        sent("I want a refund, zebra")
        server.requests.clear()
        assert "The newest 2 messages: up to 2 model calls" in admin.reload().text
        assert not server.requests
        run(admin, url, "Replay again")
    assert "model calls: 2" in admin.text
    assert any("zebra" in each.text for each in server.requests if "embeddings" in each.path)
    assert vectors() == of_skills
    assert not ModelReply.objects.exists()


def test_several_calls_become_a_case_of_several_requests(committed_db, admin):
    sent(LATE)
    with ModelServer(lambda _: tool_calls(("refund_status", {}), ("track_parcel", {}))) as server:
        label(run(admin, with_model(admin, server)), "The change is right")
    assert "Should be Check a refund and Track a parcel" in admin.text


def test_a_failure_is_no_move_and_does_not_quote_the_customer(committed_db, admin):
    sent("My zebra is late")
    sent("Where is my parcel?")
    with ModelServer(lambda r: failure if "zebra" in r.message else by_keyword(r)) as server:
        url = with_model(admin, server)
        for failure in (http_error(400, "Cannot read: zebra"), tool_calls(("zebra", {}))):
            run(admin, url, "Replay again" if Study.objects.exists() else "Start the replay")
            assert "1 message got no answer" in admin.text and not admin.all(".move")
            assert "zebra" not in str(list(Study.objects.values())), failure


def test_who_may_look_start_and_label(owner, neighbour, reviewer, support, admin):
    sent(LATE)
    url = draft(owner)
    cast = [owner, neighbour, reviewer, support, admin, person("no role")]

    def let_in(act):
        return {each.user.username for each in cast if act(each).status == 200}

    label = {"trace": Trace.objects.get().pk, "expected": "none"}
    authors = {"owner", "neighbour", "reviewer", "admin"}
    assert let_in(lambda each: each.open(url)) == {"support", *authors}
    assert let_in(lambda each: each.post(url, most=1)) == {"owner", "reviewer", "admin"}
    do_queued_runs()
    assert support.open(url).all(".move") and "Live was right" not in support.buttons
    assert let_in(lambda each: each.post(f"{url}/label", **label)) == authors
