"""Opt-in: set SKILL_CONSOLE_TEST_MODEL to a model's name, and OPENAI_BASE_URL to its server."""

import os

import pytest

from tests.support.desk import WHERE, Desk

MODEL = os.environ.get("SKILL_CONSOLE_TEST_MODEL", "")
pytestmark = [pytest.mark.real_model, pytest.mark.skipif(not MODEL, reason="No real model is set.")]
# Small models on a CPU are slow, and answer in prose when they are given native tools.
OPTIONS = (
    *("--style", "json", "--top-k", 2, "--concurrency", 1, "--timeout", 600),
    *("--request-fields", '{"temperature": 0}'),
)


def test_a_real_model_takes_up_a_new_skill_and_keeps_an_old_one(committed_db, tmp_path):
    assert os.environ.get("OPENAI_BASE_URL"), "Set OPENAI_BASE_URL to the model's server."
    desk = Desk(tmp_path, None)
    live = desk.catalogue()
    draft = desk.catalogue(reset_password={"description": "Resets a forgotten password."})
    cases = [WHERE, ("I forgot my password", "reset_password")]

    report = desk.compare(live, draft, cases, *OPTIONS, model=MODEL)
    assert (report["errors"], report["broken"]) == (0, []), desk.stderr
    assert [each["b"] for each in report["fixed"]] == ["reset_password"]

    again = desk.evaluate(*OPTIONS, catalogue=draft, cases=cases, model=MODEL)
    assert (again["accuracy"], again["model_calls"]) == (1, 0)
    assert again["results"][0]["origins"]["order"] == "stated"
