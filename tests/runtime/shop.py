"""A console that serves a small shop, and what its owners do to it."""

import os
import subprocess
import sys
import time
from pathlib import Path

from django.core.management import call_command
from django.db import transaction

from skills_app.actions.changes.changes import open_change
from skills_app.actions.changes.drafts import put_draft
from skills_app.actions.releases.publish import enact, roll_back
from skills_app.core.skill import Wording
from skills_app.models import Release, Skill, Trace, User
from skills_app.queries.catalogue import live_catalogue, live_release
from skills_app.queries.proposal import Proposal
from tests.support.caller import create_key

ROOT = Path(__file__).parents[2]
SHOP = Path(__file__).with_name("shop.yaml")
WHERE = "Where is my parcel A-1042?"
CANCEL = "Cancel order A-1042"
PARCEL = {"carrier": {"name": "Swift"}, "days": 3, "paid": 40}


class Shop:
    def __init__(self, link, path=SHOP):
        call_command("import_skills", path, owner="Shop", embedder="none")
        self.link, self.url, self.key = link, link.url, create_key()
        self.admin = User.objects.create(username="admin", is_superuser=True)

    @transaction.atomic
    def publish(self, name, summary, share=None):
        """Rewords a skill or, with no summary, retires it. The gate has tests of its own."""
        change, live = open_change("Edit", actor=self.admin), live_catalogue("main").by_name[name]
        definition = summary and live.definition.replace(wording=Wording(summary=summary))
        put_draft(change, Skill.objects.get(name=name), definition, self.admin)
        return enact(Proposal(change), self.admin, share)

    def roll_back(self, number):
        release, live = Release.objects.get(number=number), live_release().number
        roll_back(release, reason="Worse.", seen_live=live, actor=self.admin)


def trace_of(runtime, turn):
    assert runtime.flush(20)
    return Trace.objects.get(key=turn.id)


def names(runtime):
    return {tool["function"]["name"] for tool in runtime.tools()}


def call(runtime, skill, /, message="Please.", **arguments):
    """The result of one call that an agent's own model made."""
    [result] = runtime.record(message, [(skill, arguments)]).run()
    return result


def handle(runtime, **answers):
    """Registers handlers that give these answers. Returns the list of the calls that they get."""
    calls = []
    for skill, answer in answers.items():

        @runtime.handler(skill)
        def handler(call, answer=answer):
            calls.append((call.skill, call.arguments))
            if isinstance(answer, BaseException):
                raise answer
            return answer

    return calls


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (held := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return held


def python(*words, typed="", **variables):
    """A process of an agent's, with no Django settings and no model key."""
    outer = {k: v for k, v in os.environ.items() if not k.startswith(("DJANGO", "OPENAI"))}
    ended = subprocess.run(
        [sys.executable, *map(str, words)],
        env=outer | {"PYTHONPATH": str(ROOT)} | variables,
        input=typed,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert ended.returncode == 0, ended.stderr
    return ended.stdout
