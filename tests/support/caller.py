"""A program that holds a key."""

import json
from io import StringIO

from django.core.management import call_command
from django.test import Client

from skills_app.actions.runs.execute import execute_run


def create_key(*options):
    printed = StringIO()
    call_command("create_key", "For tests", *options, stdout=printed)
    return printed.getvalue().splitlines()[-1]


def said(*turns):
    """The user and the assistant in turn."""
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(turns)]


def error_of(response):
    error = response.json()["error"]
    assert error["message"]
    return response.status_code, error["code"]


class Caller:
    def __init__(self, *scopes, user=None):
        options = [f"--scope={scope}" for scope in scopes] + ([f"--user={user}"] if user else [])
        headers = {"Authorization": f"Bearer {create_key(*options)}"}
        self.client = Client(enforce_csrf_checks=True, headers=headers)

    def get(self, path, headers=None, **query):
        return self.client.get(f"/api/v1/{path}", query, headers=headers)

    def send(self, method, path, body):
        """Bytes are sent as they are."""
        content = body if isinstance(body, bytes) else json.dumps(body)
        return self.client.generic(method, f"/api/v1/{path}", content, "application/json")

    def post(self, path, body=b""):
        return self.send("POST", path, body)

    def patch(self, path, body):
        return self.send("PATCH", path, body)

    def propose(self, skill, **fields):
        """The path of a new change that edits one skill."""
        change = f"changes/{self.post('changes', {'title': 'Reword'}).json()['id']}"
        assert self.patch(f"{change}/skills/{skill}", fields).status_code == 200
        return change

    def compare(self, change):
        """Asks for a review too. The test stands in for the worker."""
        run = self.post(f"{change}/runs").json()["id"]
        execute_run(run)
        assert self.post(f"{change}/review-request", {"note": "Please."}).status_code == 200
        return self.get(f"runs/{run}").json()

    def approve(self, change, **fields):
        seen = self.get(change).json()
        verdict = {"verdict": "approve", "digest": seen["digest"], "run": seen["run"]}
        return self.post(f"{change}/reviews", verdict | fields)

    def blockers(self, change):
        return {blocker["code"] for blocker in self.get(change).json()["blockers"]}
