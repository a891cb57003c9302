import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from anthropic.types import ToolParam
from click.testing import CliRunner
from mcp.types import ListToolsResult
from openai.types.chat import ChatCompletionFunctionToolParam
from pydantic import TypeAdapter
from skills_ref import read_properties
from skills_ref.cli import main as agentskills

from skills_app.formats.skills.export import FORMATS
from skills_app.formats.skills.read import read_skills
from tests.support.samples import AWKWARD, failure, run, write

MANAGE = Path(__file__).parents[2] / "manage.py"
RICH = {
    "name": "查询订单",
    "description": "查" * 1024,
    "version": "2.0.0",
    "permission": "write",
    "parameters": [{"name": "kg", "type": "number", "unit": "kg", "x-user-must-say": True}],
    "examples": ["到哪了"],
    "license": "MIT",
    "argument-hint": "[order]",
    "strict": False,
    "attachments": [{"path": "scripts/run.sh", "base64": "ZXhpdCAx"}],
}
BARE = {"name": "Ping_2", "description": "Takes nothing."}


@pytest.fixture
def convert(tmp_path):
    def convert(skills, format, *options):
        write(tmp_path, {"in.json": {"skills": skills}})
        return run("convert", tmp_path / "in.json", "--format", format, *options)

    return convert


@pytest.mark.parametrize("format", FORMATS)
def test_awkward_text_comes_back_from_each_format(convert, tmp_path, format):
    out = tmp_path / "out"
    convert([AWKWARD], format, "--out", out)
    [skill] = read_skills(out).catalogue.skills
    assert skill.name == AWKWARD["name"]
    assert skill.definition.description == AWKWARD["description"]
    assert skill.definition.parameters == AWKWARD["parameters"]


@pytest.mark.parametrize(
    ("format", "kind"), [("openai", ChatCompletionFunctionToolParam), ("anthropic", ToolParam)]
)
def test_the_vendors_types_accept_the_tool_list_and_drop_nothing(convert, format, kind):
    tools = json.loads(convert([AWKWARD, RICH, BARE], format)[0])
    assert len(tools) == 3
    assert TypeAdapter(list[kind]).validate_python(tools, strict=True) == tools


def test_mcps_types_accept_the_tool_list(convert):
    out, _ = convert([AWKWARD, RICH, BARE], "mcp")
    awkward, rich, bare = ListToolsResult.model_validate_json(out).tools
    assert awkward.annotations.read_only_hint is True
    assert (rich.title, rich.annotations.destructive_hint) == ("查询订单", False)
    assert rich.input_schema["properties"] == {"kg": {"type": "number", "description": "(kg)"}}
    assert bare.input_schema == {"type": "object", "properties": {}}


def test_skill_md_folders_pass_the_reference_validator(convert, tmp_path):
    long = {"name": "_" + "a_" * 31, "description": "x" * 1025, "metadata": {"a": "---"}}
    _, err = convert([AWKWARD, RICH, BARE, long], "skill-md", "--out", tmp_path / "out")
    folders = list((tmp_path / "out").iterdir())
    assert len(folders) == 4
    for folder in folders:
        result = CliRunner().invoke(agentskills, ["validate", str(folder)])
        assert result.exit_code == 0, result.output
    assert read_properties(tmp_path / "out/cancel-order").description == AWKWARD["description"]
    assert read_properties(tmp_path / "out/cha-xun-ding-dan").description == "查" * 1024
    assert (tmp_path / "out/cha-xun-ding-dan/scripts/run.sh").read_text() == "exit 1"
    assert err.count("is cut to the 1024 characters") == 1
    assert "will not act on them: argument-hint." in err
    assert read_skills(tmp_path / "out").catalogue.by_name == (
        read_skills(tmp_path / "in.json").catalogue.by_name
    )


def test_names_that_clash_in_skill_md_are_reported_and_both_kept(convert, tmp_path):
    skills = [{"name": name, "description": name} for name in ("get_order", "get-order")]
    _, err = convert(skills, "skill-md", "--out", tmp_path / "out.zip")
    assert "“get_order” clashes with “get-order”" in err
    back = read_skills(tmp_path / "out.zip").catalogue.skills
    assert {s.name: s.definition.description for s in back} == {
        "get_order": "get_order",
        "get-order": "get-order",
    }


def test_an_edit_to_an_exported_skill_md_wins_over_what_it_carries(convert, tmp_path):
    convert(
        [BARE | {"instructions": "Old body", "tags": ["t"]}], "skill-md", "--out", tmp_path / "o"
    )
    file = tmp_path / "o/ping-2/SKILL.md"
    edited = file.read_text().replace('description: "Takes', 'description: "Needs')
    file.write_text(edited.replace("Old body", "New body"))
    definition = read_skills(file).catalogue.by_name["Ping_2"].definition
    assert (definition.description, definition.instructions) == ("Needs nothing.", "New body")
    assert definition.tags == ("t",)


def test_a_tool_list_says_what_it_leaves_out(convert):
    assert (
        "no place for: argument-hint, attachments, examples, license, permission, title, "
        "version, x-user-must-say."
    ) in convert([RICH], "openai")[1]
    assert convert([BARE], "openai")[1] == ""


def test_what_a_model_server_would_refuse_is_said(convert):
    skills = [BARE | {"name": f"s{number}"} for number in range(128)]
    _, err = convert([*skills, BARE | {"parameters": {"ids": "array"}}], "openai")
    assert "OpenAI refuses more than 128" in err
    assert "Model servers may refuse “Ping_2”" in err


@pytest.mark.parametrize("format", ["yaml", "yaml-folders"])
def test_yaml_keeps_a_switched_off_skill_apart(convert, tmp_path, format):
    convert([AWKWARD, BARE | {"enabled": False}], format, "--out", tmp_path / "out")
    back = read_skills(tmp_path / "out")
    assert list(back.catalogue.by_name) == ["cancel_order"]
    assert [skill.name for skill in back.switched_off] == ["Ping_2"]


def test_skills_left_from_an_earlier_export_are_reported_and_not_deleted(convert, tmp_path):
    convert([AWKWARD, BARE], "yaml-folders", "--out", tmp_path / "out")
    _, err = convert([AWKWARD], "yaml-folders", "--out", tmp_path / "out")
    assert "not part of this export: Ping_2." in err
    assert (tmp_path / "out/Ping_2/skill.yaml").exists()


def test_bad_arguments_name_their_cause(tmp_path):
    source = write(tmp_path, {"a.json": BARE}) / "a.json"
    assert "missing.yaml: The file cannot be opened" in failure(
        "convert", tmp_path / "missing.yaml"
    )
    assert "give --out" in failure("convert", source, "--format", "skill-md")
    assert "cannot be written" in failure("convert", source, "--out", tmp_path)


@pytest.mark.slow
def test_output_is_utf8_whatever_the_terminal(convert, tmp_path):
    expected, _ = convert([AWKWARD, RICH], "yaml")
    done = subprocess.run(
        [sys.executable, MANAGE, "convert", tmp_path / "in.json"],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert done.stdout == expected.encode()
