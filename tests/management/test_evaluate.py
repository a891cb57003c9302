import json

import pytest
from django.core.management import CommandError

from tests.support.desk import WHERE, open_desk
from tests.support.model_server import http_error

desk = pytest.fixture(open_desk)
CASES = [WHERE, ("讲个笑话", "none"), ("What are your opening hours?", "refund_order")]


def test_the_built_in_router_reports_each_case_in_file_order(desk):
    report = desk.evaluate(cases=CASES, model="")
    assert (report["cases"], report["errors"], report["model_calls"]) == (3, 0, 0)
    assert report["accuracy"] == pytest.approx(2 / 3)
    assert [(r["message"], r["expected"]) for r in report["results"]] == CASES
    assert [r["skill"] for r in report["results"]] == ["track_parcel", "none", "opening_hours"]
    first = report["results"][0]
    assert (first["arguments"], first["origins"]) == ({"order": "A-1042"}, {"order": "stated"})
    assert (first["shortlist"][0], first["router"]) == ("track_parcel", "built-in")
    assert desk.server.requests == []


def test_a_chat_models_results_keep_the_file_order(desk):
    cases = [(f"Where is parcel {n}?", "track_parcel") for n in range(40)]
    assert [(r["message"], r["skill"]) for r in desk.evaluate(cases=cases)["results"]] == cases


@pytest.mark.parametrize(("top_k", "shown"), [(2, 2), (0, 3)])
def test_top_k_sets_how_many_skills_are_shown(desk, top_k, shown):
    assert len(desk.decide("--top-k", top_k)["shortlist"]) == shown
    assert len(desk.server.requests[0].shown) == shown


def test_the_model_that_a_file_names_is_used_unless_the_built_in_router_is_asked_for(desk):
    words = "evaluate", desk.catalogue(router={"model": "named"}), "--cases", desk.cases(CASES)
    assert "with built-in" in desk.run(*words, "--model", "built-in")
    assert desk.server.requests == []
    assert "with named" in desk.run(*words)
    assert {request.body["model"] for request in desk.server.requests} == {"named"}


def test_a_files_model_with_no_server_is_bad_input(desk, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setattr("skills_app.management.testing.OPENAI_URL", desk.server.url)
    with pytest.raises(CommandError, match="OPENAI_BASE_URL") as refusal:
        desk.run("evaluate", desk.catalogue(router={"model": "m"}), "--cases", desk.cases(CASES))
    assert (refusal.value.returncode, desk.server.requests) == (2, [])


def test_the_system_prompt_is_sent_word_for_word(desk):
    prompt = desk.folder / "prompt.txt"
    prompt.write_text("你是 {shop} 的助手。\n", encoding="utf-8")
    report = desk.evaluate("--way", "tools", "--system-prompt", prompt)
    assert (report["router"], report["way"]) == ("mock", "tools")
    assert desk.server.requests[0].body["messages"][0]["content"] == "你是 {shop} 的助手。\n"


@pytest.mark.parametrize(
    ("skill", "columns", "exit_code"),
    [
        ("refund_order", {}, 0),
        ("refund_order", {"must_pass": "yes"}, 1),
        ("track_parcel", {"must_pass": "yes"}, 0),
        ("track_parcel", {"must_pass": "yes", "expected_params": '{"order": "B-1111"}'}, 1),
    ],
)
def test_only_a_must_pass_failure_fails_the_command(desk, skill, columns, exit_code):
    desk.evaluate(cases=[(WHERE[0], skill, columns)], model="built-in")
    assert desk.exit_code == exit_code


def test_an_error_fails_the_command(desk):
    desk.server.answer = lambda request: http_error(500)
    assert (desk.evaluate("--retries", 0)["errors"], desk.exit_code) == (1, 1)


def test_the_table_lists_the_wrong_cases_as_plain_text(desk):
    cases = desk.cases([WHERE, ("[bold]opening hours[/] \x1b[2J", "none")])
    printed = desk.run("evaluate", desk.catalogue(), "--cases", cases)
    assert "[bold]opening hours[/]" in printed
    assert "\x1b" not in printed
    assert "1 of 2 right (50.0%)" in printed


def test_history_and_the_date_reach_the_model(desk):
    history = [
        {"role": "system", "content": "The customer is Ann."},
        {"role": "user", "content": "Hello"},
        {"role": "assistant", "content": "Hello, Ann."},
    ]
    desk.decide(case=(*WHERE, {"history": json.dumps(history), "today": "2025-03-12"}))
    [request] = desk.server.requests
    assert "2025-03-12 (Wednesday)" in request.system
    assert "The customer is Ann." in request.system
    assert request.body["messages"][1:] == [*history[1:], {"role": "user", "content": WHERE[0]}]


def test_a_label_that_names_no_skill_is_bad_input(desk):
    with pytest.raises(CommandError, match=r"cases\.csv, row 3: .*fly_me") as caught:
        desk.evaluate(cases=[WHERE, ("To the moon", "fly_me")])
    assert caught.value.returncode == 2


@pytest.mark.parametrize(
    "option", [("--concurrency", "0"), ("--top-k", "many"), ("--request-fields", "[1]")]
)
def test_a_bad_option_is_named(desk, option):
    with pytest.raises(CommandError, match=option[0]):
        desk.evaluate(*option)
