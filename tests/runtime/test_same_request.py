"""A comparison asks the model exactly what the agent loops of docs/connecting.md ask it."""

import json
import re

import pytest
from django.db import transaction

from skills_app.actions.changes.assistants import set_assistant
from skills_app.actions.changes.changes import open_change
from skills_app.actions.changes.drafts import put_draft
from skills_app.actions.releases.publish import enact
from skills_app.actions.runs.runs import start_run
from skills_app.actions.traffic.labels import make_test
from skills_app.core.skill import Definition, Wording
from skills_app.models import Endpoint, Skill, Trace
from skills_app.queries.proposal import Proposal
from tests.runtime.shop import ROOT, Shop, handle
from tests.support.model_server import ModelServer, plain_text, tool_call, tool_calls
from tests.support.tool_steps import user
from tests.support.visitor import do_queued_runs

MANUAL = (ROOT / "docs/connecting.md").read_text("utf-8")
LOOPS = [code for code in re.findall(r"```python\n(.*?)```", MANUAL, re.S) if "def answer" in code]
STRICT = {
    "name": "courier_hours",
    "strict": True,
    "parameters": {"type": "object", "properties": {}, "additionalProperties": False},
}


def in_steps(request):
    """Looks two parcels up, then the courier's hours, and only then answers."""
    last = request.body["messages"][-1]
    if last["role"] == "user":
        return tool_calls(*(("track_parcel", {"order": order}) for order in ("A-1042", "B-2077")))
    return tool_call("courier_hours") if last["tool_call_id"] == "c1" else plain_text("By noon.")


class Agent:
    """One of the manual's loops, as it is written there."""

    def __init__(self, code, shop):
        self.names = {}
        exec(code.replace("http://127.0.0.1:8000", shop.url), self.names)
        self.skills = self.names.get("skills")
        if self.skills:
            handle(self.skills, track_parcel={"days": 3}, courier_hours="From nine.")
        else:
            self.names["HANDLERS"] |= {"track_parcel": str, "courier_hours": str}

    def talk(self, conversation_id):
        if self.skills:
            self.skills.refresh()
        messages = []
        for text in ("Where are A-1042 and B-2077?", "你们几点开门？"):
            messages.append(user(text))
            assert self.names["answer"](messages, conversation_id) == "By noon."
        assert not self.skills or self.skills.flush(20)

    def close(self):
        if self.skills:
            self.skills.close()
            self.names["client"].close()


@pytest.fixture
def shop(link, shop_file):
    return Shop(link, shop_file(STRICT))


@pytest.fixture
def server(monkeypatch):
    with ModelServer(in_steps) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "sk-for-tests")
        yield server


@pytest.fixture(params=[0, 1], ids=["library", "http"])
def agent(request, shop, server, monkeypatch):
    monkeypatch.setenv("SKILL_CONSOLE_KEY", shop.key)
    agent = Agent(LOOPS[request.param], shop)
    yield agent
    agent.close()


def decisions_asked(server):
    """Since the last look. The order of keys counts within tools, since a model reads it."""
    asked, server.requests = server.requests, []
    return {
        json.dumps(each.body | {"tools": json.dumps(each.body["tools"])}, sort_keys=True)
        for each in asked
        if each.body["messages"][-1].get("tool_call_id") != "c0"
    }


def publish(change, shop):
    with transaction.atomic():
        enact(Proposal(change), shop.admin, None)


def test_both_arms_send_what_the_agent_sends_before_and_after_publishing(shop, server, agent):
    Endpoint.objects.create(name="models", base_url=server.url)
    names, change = agent.names, open_change("Set up", actor=shop.admin)
    router = {"endpoint": "models", "model": names["MODEL"], "system_prompt": names["PROMPT"]}
    router["request_fields"] = names["FIELDS"]
    set_assistant(change, "main", way="tools", router=router, actor=shop.admin)
    publish(change, shop)
    agent.talk("before")
    before = decisions_asked(server)
    for trace in Trace.objects.all():
        make_test(trace, actor=shop.admin)

    change, track = open_change("Edit", actor=shop.admin), Skill.objects.get(name="track_parcel")
    reworded = Proposal(change).live.by_name["track_parcel"].definition
    put_draft(change, track, reworded.replace(wording=Wording(summary="Finds it.")), shop.admin)
    added = Skill.objects.create(name="book_courier", owner=track.owner)
    put_draft(change, added, Definition(wording=Wording(summary="Books a courier.")), shop.admin)
    start_run(change, actor=shop.admin)
    do_queued_runs()
    # Without the lines of untested skills, which a comparison tries as well.
    compared = {each for each in decisions_asked(server) if "A-1042 and B-2077" in each}

    publish(change, shop)
    agent.talk("after")
    after = decisions_asked(server)
    assert (len(before), len(after), before & after) == (4, 4, set())
    assert all('\\"strict\\": true' in each for each in before)
    assert compared == before | after
