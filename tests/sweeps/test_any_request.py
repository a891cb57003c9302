"""Schemathesis makes requests from the schema, sound and unsound. `--requests N` makes more."""

import socket
from contextlib import suppress
from unittest import SkipTest

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi.checks import response_schema_conformance

from skills_app.actions.admin.setup import create_key
from skills_app.models import Scope
from tests.sweeps.filled import undone


@pytest.fixture
def sealed_in(filled, monkeypatch):
    """A made-up address of a model server or a webhook must reach nothing."""

    def refuse(*args, **options):
        raise ConnectionRefusedError

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    # As Django's own test client does, to stay inside the test's transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.usefixtures("sealed_in")
@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
def test_no_request_fails_the_server_or_gets_an_answer_outside_the_schema(
    filled, admin, mode, pytestconfig
):
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema", get_wsgi_application())
    key = create_key("All", Scope.values, user=admin.user, actor=admin.user)
    headers, statuses, faults = {"Authorization": f"Bearer {key}"}, set(), {}

    def ask(case):
        with undone():
            reply = case.call(headers=headers)
        statuses.add(reply.status_code)
        try:
            case.validate_response(reply, checks=[not_a_server_error, response_schema_conformance])
        except FailureGroup as found:
            faults[case.operation.label] = found.exceptions[0].message[:300], case.query, case.body

    for operation in (each.ok() for each in schema.get_all_operations()):

        @settings(
            max_examples=pytestconfig.getoption("requests"),
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=HealthCheck,
        )
        @given(operation.as_strategy(generation_mode=mode))
        def check(case):
            # A made-up id names nothing, and would hide the rest of the route.
            if case.path_parameters:
                ask(case)
                case.path_parameters = filled.values_for(case.path.removeprefix("/api/v1/"))
            ask(case)

        # A route that takes nothing has no unsound request.
        with suppress(Unsatisfiable, SkipTest):
            check()
    assert not faults, "\n".join(f"{route}: {fault}" for route, fault in faults.items())
    assert statuses >= {200, 404}
