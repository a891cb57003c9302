import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from skills_app.actions.releases.publish import enact
from skills_app.core.catalogue import RouterSettings
from skills_app.core.skill import Definition
from skills_app.models import Change, Release, Version
from skills_app.queries.catalogue import live_catalogue
from skills_app.queries.exports import version_yaml
from skills_app.queries.people import command_line
from skills_app.queries.proposal import Proposal
from tests.support.samples import AWKWARD, failure, only_skill, run, write

pytestmark = pytest.mark.usefixtures("db")

SCHEMA = json.loads((Path(__file__).parents[2] / "docs/release.schema.json").read_text("utf-8"))
FULL = {
    "name": "move house",
    "description": "Changes the address.",
    "use_when": ["they moved"],
    "not_for": ["billing", {"text": "cancelling", "instead": "cancel_order"}],
    "permission": "sensitive",
    "parameters": {"zip": "string"},
    "examples": [{"user": "I moved to 01234", "params": {"zip": "01234"}}],
    "negative_examples": [{"user": "Cancel it", "instead": "cancel_order"}],
    "group": "account",
    "tags": ["address"],
    "priority": 5,
    "exclusive_with": ["cancel_order"],
    "dependencies": ["crm"],
    "instructions": "Read it back.",
    "plain_description": "New address.",
    "returns": "The address.",
    "result_limit": 500,
    "error_replies": {"404": "No such street."},
    "steps": [{"skill": "cancel_order", "arguments": {"code": "no"}}],
    "attachments": [{"path": "a.txt", "base64": "eA=="}],
    "ticket": 7,
}


@pytest.fixture
def released(tmp_path):
    write(tmp_path, {"in.json": [AWKWARD, FULL]})
    run("import_skills", tmp_path / "in.json", "--embedder", "none")


def test_the_live_release_is_its_stored_bytes(released, tmp_path):
    run("export_release", "--out", tmp_path / "new/live.yaml")
    stored = bytes(Release.objects.get().files.get().yaml)
    assert (tmp_path / "new/live.yaml").read_bytes() == stored
    assert run("export_release")[0].encode() == stored


def test_an_earlier_release_stays_the_same(released, tmp_path):
    first, _ = run("export_release")
    run("import_skills", write(tmp_path, {"b.json": AWKWARD | {"description": "New."}}) / "b.json")
    enact(Proposal(Change.objects.latest("pk")), command_line())
    assert run("export_release", 1)[0] == first
    assert json.loads(run("export_release", "--format", "mcp")[0])["tools"][0]["description"] == (
        "New."
    )


def test_yaml_1_1_and_1_2_readers_agree_on_a_release(released):
    text, _ = run("export_release")
    release = yaml.safe_load(text)
    assert YAML(typ="safe", pure=True).load(text) == release
    assert {key: release["skills"][0][key] for key in AWKWARD} == AWKWARD
    assert (release["release"], release["digest"]) == (1, live_catalogue("main").digest)


def test_the_documented_schema_describes_every_field_of_a_release(released):
    Draft202012Validator.check_schema(SCHEMA)
    release = yaml.safe_load(run("export_release")[0])
    validator = Draft202012Validator(SCHEMA)
    assert list(validator.iter_errors(release)) == []
    documented = SCHEMA["$defs"]["skill"]["properties"].keys()
    assert release["skills"][1].keys() - documented == {"ticket"}
    assert Definition.model_fields.keys() - documented == {"level", "extra"}
    assert SCHEMA["$defs"]["router"]["properties"].keys() == RouterSettings.model_fields.keys()
    del release["skills"][0]["description"]
    assert not validator.is_valid(release)


def test_a_single_version_downloads_as_yaml(released):
    data = version_yaml(Version.objects.get(skill__name="move_house"))
    assert only_skill("version.yaml", data) == live_catalogue("main").by_name["move_house"]


def test_a_release_that_does_not_exist_is_named():
    assert failure("export_release") == "Nothing is published yet."
    assert failure("export_release", 7) == "There is no release 7."
