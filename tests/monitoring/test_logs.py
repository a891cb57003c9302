import json
import logging

import pytest
from django.db import IntegrityError, OperationalError
from django.test import Client

from skills_app.models import ApiKey
from skills_app.monitoring.logs import JsonFormatter
from skills_app.web.views import traces
from tests.support.caller import Caller
from tests.support.cast import shop, support  # noqa: F401

PRIVATE = "only-for-me"


@pytest.fixture
def lines(caplog):
    """Gives what has been logged, having checked that nothing private is in it."""
    caplog.set_level(logging.INFO, "skills_app")
    caplog.handler.setFormatter(JsonFormatter())

    def read():
        assert PRIVATE not in caplog.text
        return [json.loads(line) for line in caplog.text.splitlines()]

    return read


def test_each_request_is_a_line_with_its_route_and_who_made_it(support, client, lines):
    support.open(f"/traces?search={PRIVATE}")
    client.get(f"/first-admin/{PRIVATE}")
    client.generic(PRIVATE.upper(), f"/{PRIVATE}")
    Caller("releases").get("releases/live.yaml")

    requests = [each for each in lines() if each["message"] == "request"]
    assert [[each[key] for key in ("method", "route", "person", "key")] for each in requests] == [
        ["GET", "/traces", support.user.pk, None],
        ["GET", "/first-admin/<token>", None, None],
        ["other", "none", None, None],
        ["GET", "/api/v1/releases/<number>.yaml", None, ApiKey.objects.get().pk],
    ]
    assert (requests[0]["status"], requests[2]["status"]) == (200, 404)
    assert all(each["duration_ms"] > 0 for each in requests)


def test_a_crash_is_logged_with_its_place_and_without_its_data(support, lines, monkeypatch):
    def crash(*_, **__):
        raise ValueError(PRIVATE) from IntegrityError(f"Failing row contains ({PRIVATE})")

    monkeypatch.setattr(traces, "render", crash)
    support.client.raise_request_exception = False
    support.client.get(f"/traces?search={PRIVATE}")

    [failure] = [each for each in lines() if each["level"] == "error"]
    assert failure["route"] == "/traces" and lines()[-1]["status"] == 500
    error, cause = failure["errors"]
    assert (error["error"], cause["error"]) == ("ValueError", "django.db.utils.IntegrityError")
    assert any(frame.startswith("skills_app.web.views.traces:") for frame in error["stack"])


def test_what_django_refuses_is_logged_without_the_path(db, lines):
    Client(enforce_csrf_checks=True).post(f"/first-admin/{PRIVATE}")
    Client().get("/", headers={"Host": PRIVATE})

    refusals = {each["logger"] for each in lines() if each["message"] == "request failed"}
    assert refusals == {"django.security.csrf", "django.security.DisallowedHost"}


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ((f"Exception while serving /password/{PRIVATE}",), "Exception while serving …"),
        (("Task %(id)s raised %(exc)s", {"id": 3, "exc": PRIVATE}), "Task 3 raised …"),
        ((f"Lost redis://:{PRIVATE}@redis:6379/0",), "Lost redis://…@redis:6379/0"),
        ((f"POST https://chat.example/hook/{PRIVATE}",), "POST https://chat.example/…"),
        ((f"Bearer skc_{PRIVATE}",), "Bearer …"),
        (("%d of %d", PRIVATE), "%d of %d"),
        (("%s", OSError(28, "No space left", PRIVATE)), "OSError: No space left"),
        (
            ("%s", OperationalError(f"deadlock\nDETAIL: {PRIVATE}")),
            "django.db.utils.OperationalError: deadlock",
        ),
    ],
)
def test_a_librarys_line_keeps_only_what_is_safe(said, kept):
    record = logging.LogRecord("library", logging.ERROR, "", 0, said[0], said[1:], None)
    assert json.loads(JsonFormatter().format(record))["message"] == kept
