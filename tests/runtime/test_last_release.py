"""The library as it was released follows today's console."""

import io
import json
import subprocess
import tarfile

import pytest
from django.db import transaction

from skills_app.actions.changes.assistants import set_assistant
from skills_app.actions.changes.changes import open_change
from skills_app.actions.releases.publish import enact
from skills_app.models import Trace
from skills_app.queries.proposal import Proposal
from tests.runtime.shop import ROOT, WHERE, python
from tests.support.caller import create_key
from tests.support.tool_steps import LOOKED_UP

RELEASED = "e56ab9b"
AGENT = """
import json, logging, sys
import skills_app
from skills_app.runtime import Runtime

logging.basicConfig(stream=sys.stdout)
skills = Runtime(sys.argv[1], key=sys.argv[2])
skills.handler("track_parcel")(lambda call: "In the van.")
turn = skills.route(sys.argv[3])
summary = turn.run()[0].summary
skills.record(json.loads(sys.argv[4]), [("cancel_order", {"order": "A-1042"})])
print(json.dumps([skills_app.__file__, turn.release, summary, skills.tools(), skills.flush(20)]))
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    git = ["git", "-C", str(ROOT)]
    if subprocess.run([*git, "cat-file", "-e", RELEASED], capture_output=True).returncode:
        pytest.skip(f"This copy of the repository lacks the commit {RELEASED}.")
    archive = subprocess.check_output([*git, "archive", RELEASED, "skills_app"])
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


@pytest.mark.slow
@pytest.mark.git_history
def test_it_routes_lists_its_assistants_tools_and_sends_traces(released, shop, connect):
    change, skills = open_change("Chat", actor=shop.admin), ["track_parcel", "cancel_order"]
    set_assistant(change, "chat", way="tools", skills=skills, actor=shop.admin)
    with transaction.atomic():
        enact(Proposal(change), shop.admin, None)
    key = create_key("--assistant=chat")
    words = shop.url, key, WHERE, json.dumps(LOOKED_UP)
    printed = python("-P", "-c", AGENT, *words, PYTHONPATH=str(released))

    # A warning, such as that it reads the release differently, would be printed too.
    source, release, summary, tools, is_sent = json.loads(printed)
    assert source.startswith(str(released))
    assert (release, summary, is_sent) == (2, "In the van.", True)
    assert tools == connect(key=key).tools()
    assert [tool["function"]["name"] for tool in tools] == skills
    traces = Trace.objects.order_by("time").values_list("skill", "release_number")
    assert list(traces) == [("track_parcel", 2), ("cancel_order", 2)]
