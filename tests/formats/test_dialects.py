"""Skills as other programs write them."""

import json
from base64 import b64decode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp.types import ListToolsResult, Tool, ToolAnnotations

from skills_app.core.finding import BadInput
from skills_app.formats.text import decode
from tests.support.samples import (
    inspect,
    only_skill,
    refusal,
    said,
    skill_md,
    skills_in,
    workbook_of,
    zip_of,
)

SCHEMA = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
NAMED = {"name": "track", "description": "Finds a parcel."}
FLAT = NAMED | {"parameters": SCHEMA}
MCP = NAMED | {"inputSchema": SCHEMA}
HEAD = "name: track\ndescription: Finds a parcel.\n"


@pytest.mark.parametrize(
    "document",
    [
        pytest.param({"skills": [FLAT]}, id="least release"),
        pytest.param({"skills": {"track": FLAT}}, id="map of skills"),
        pytest.param([{"type": "function", "function": FLAT}], id="OpenAI chat"),
        pytest.param([{"type": "function", **FLAT}], id="OpenAI Responses"),
        pytest.param([{"type": "namespace", "name": "post", "tools": [FLAT]}], id="namespace"),
        pytest.param({"model": "m", "functions": [FLAT]}, id="OpenAI legacy request"),
        pytest.param([NAMED | {"input_schema": SCHEMA}], id="Anthropic"),
        pytest.param({"tools": [MCP]}, id="MCP result"),
        pytest.param({"jsonrpc": "2.0", "id": 1, "result": {"tools": [MCP]}}, id="MCP reply"),
        pytest.param(NAMED | {"parameters": json.dumps(SCHEMA)}, id="schema as text"),
        pytest.param(
            NAMED | {"parameters": [{"name": "id", "type": "str", "required": "yes"}]}, id="list"
        ),
        pytest.param(NAMED | {"params": {"id": {"type": "String", "required": True}}}, id="map"),
    ],
)
def test_each_dialect_gives_the_same_skill(document):
    skill = only_skill("tools.json", document)
    assert (skill.name, skill.definition.description) == ("track", "Finds a parcel.")
    assert (skill.definition.parameters, skill.definition.extra) == (SCHEMA, {})


@pytest.mark.parametrize(
    ("hints", "level"),
    [
        (None, "sensitive"),
        ({"readOnlyHint": True}, "read"),
        ({"readOnlyHint": False}, "sensitive"),
        ({"destructiveHint": False}, "write"),
    ],
)
def test_mcp_hints_suggest_a_level_and_the_import_says_so(hints, level):
    found = inspect({"tools.json": [MCP | ({"annotations": hints} if hints else {})]})
    assert found.catalogue.skills[0].definition.level == level
    assert f"“{level}”" in said(found.notes)


def test_a_dump_of_mcps_python_models_reads_as_the_wire_form_does():
    tool = Tool(**MCP, annotations=ToolAnnotations(destructiveHint=False))
    result = ListToolsResult(tools=[tool])
    wire = only_skill("a.json", result.model_dump(by_alias=True, exclude_none=True))
    assert only_skill("a.json", result.model_dump()) == wire
    assert wire.definition.level == "write"


def test_a_further_page_and_a_vendors_own_tool_are_reported():
    found = inspect({"a.json": {"tools": [MCP, {"type": "web_search"}], "nextCursor": ""}})
    assert list(found.catalogue.by_name) == ["track"]
    assert "one page of a longer list" in said(found.notes)
    assert "“web_search” is the vendor's own tool" in said(found.notes)


def test_only_a_tool_may_lack_a_description():
    bare = [{"type": "function", "function": {"name": "get_time"}}]
    assert only_skill("a.json", bare).definition.description == "get time"
    assert "a.yaml, line 2: “x” has no description" in refusal(
        inspect, {"a.yaml": "skills:\n- name: x"}
    )


def test_unquoted_words_stay_what_their_author_meant():
    text = """
version: 1.10
enabled:
result_limit: 500
parameters:
  - {name: order, type: string, examples: [00123, 456]}
  - {name: country, type: string, enum: [SE, NO], default: NO}
  - {name: kg, type: number, minimum: 0.50, default: 2}
  - {name: gift, type: boolean, default: no}
  - {name: sizes, type: "int[]"}
examples:
  - {user: 12:30, params: {order: 789, kg: 1.50}}
built: {day: 2026-13-45, zip: 010, retries: 3, on: true}
"""
    skill = only_skill("a.yaml", HEAD + text)
    assert (skill.version, skill.definition.result_limit) == ("1.10", 500)
    assert skill.definition.properties == {
        "order": {"type": "string", "examples": ["00123", "456"]},
        "country": {"type": "string", "enum": ["SE", "NO"], "default": "NO"},
        "kg": {"type": "number", "minimum": 0.5, "default": 2},
        "gift": {"type": "boolean", "default": False},
        "sizes": {"type": "array", "items": {"type": "integer"}},
    }
    [example] = skill.definition.examples
    assert (example.user, example.params) == ("12:30", {"order": "789", "kg": 1.5})
    built = {"day": "2026-13-45", "zip": "010", "retries": 3, "on": True}
    assert skill.definition.extra == {"built": built}


@pytest.mark.parametrize("name", ["type", "properties", "required", "$filter"])
def test_a_parameter_in_a_map_may_be_named_like_a_schema_keyword(name):
    skill = only_skill("a.json", NAMED | {"parameters": {name: {"type": "string"}}})
    assert skill.definition.properties == {name: {"type": "string"}}


def test_example_calls_are_read_and_those_of_other_skills_are_negative():
    examples = [
        {"input": "a", "call": 'track(id=007, kg=2.5, to="x, y=z", tags=[1, "b"])'},
        {"input": "b", "call": 'Track({"id": "1"})'},
        {"input": "c", "call": "refund"},
        {"input": "d", "call": "none"},
    ]
    definition = only_skill("a.json", FLAT | {"examples": examples}).definition
    assert [example.params for example in definition.examples] == [
        {"id": "007", "kg": 2.5, "to": "x, y=z", "tags": [1, "b"]},
        {"id": "1"},
    ]
    assert [(e.user, e.instead) for e in definition.negative_examples] == [
        ("c", "refund"),
        ("d", ""),
    ]


def test_a_skill_folder_takes_its_prompt_and_attaches_the_rest():
    files = {
        "track/skill.yaml": HEAD + "tools: [{name: grep}]",
        "track/prompt.md": "Be brief.\r\n",
        "track/bin/logo.png": b"\x89\0\xff",
        "track/.DS_Store": b"\0",
    }
    [skill] = skills_in(files).values()
    assert skill.definition.instructions == "Be brief."
    assert skill.definition.extra == {"tools": [{"name": "grep"}]}
    [logo] = skill.definition.attachments
    assert (logo.path, b64decode(logo.base64)) == ("bin/logo.png", b"\x89\0\xff")


def test_a_registry_reads_its_references_and_sets_disabled_skills_aside():
    registry = """
skills:
  - {name: repair, description_ref: ./about/repair.md, implementation: code/repair.py}
  - {name: fax, description: Faxes., enabled: no}
"""
    files = {"registry.yaml": registry, "about/repair.md": "Books.\n", "code/repair.py": "1/0"}
    found = inspect(files)
    [repair] = found.catalogue.skills
    assert repair.definition.description == "Books."
    assert [each.path for each in repair.definition.attachments] == ["code/repair.py"]
    assert [skill.name for skill in found.switched_off] == ["fax"]
    assert "./about/repair.md is not among the files" in refusal(inspect, {"r.yaml": registry})


def test_a_description_that_disagrees_with_the_wording_wins_with_a_warning():
    found = inspect({"a.json": NAMED | {"wording": {"summary": "Old.", "use_when": ["x"]}}})
    assert found.catalogue.skills[0].definition.description == "Finds a parcel."
    assert "the description is used" in said(found.notes)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Use when: a parcel is late", "Use when: a parcel is late"),
        ("Posts to #general on merge", "Posts to #general on merge"),
        ("Finds it. # to be reworded", "Finds it."),
        ("\n  Finds it. Triggers on: late,\n  lost", "Finds it. Triggers on: late, lost"),
        ("\n  Use when: it is late", "Use when: it is late"),
        ('"Late" or lost parcels', '"Late" or lost parcels'),
        ('"Use for "late" parcels"', 'Use for "late" parcels'),
        ("*Always* use this", "*Always* use this"),
        ("`track` a parcel", "`track` a parcel"),
        (">-\n  Folded: text\n  #here", "Folded: text #here"),
    ],
)
def test_a_skill_md_description_is_read_whole(written, meant):
    text = skill_md(f"name: track\ndescription: {written}\nargument-hint: [a] [b]")
    definition = only_skill("SKILL.md", text).definition
    assert (definition.description, definition.extra) == (meant, {"argument-hint": "[a] [b]"})


def test_a_skill_md_keeps_its_body_and_whatever_else_it_says():
    front = HEAD + "tools: {bash: true}\nowner: {team: post}\nmetadata: {version: 1.0}"
    found = inspect({"track/SKILL.md": skill_md(front, "One\n\n---\n\nTwo")})
    [skill] = found.catalogue.skills
    assert skill.definition.instructions == "One\n\n---\n\nTwo"
    assert skill.definition.extra == {
        "tools": {"bash": True},
        "metadata": {"version": "1.0"},
        "x-owner": {"team": "post"},
    }
    assert "kept as x-owner" in said(found.notes)


def test_a_skill_md_needs_neither_fences_nor_front_matter():
    found = skills_in({"a/SKILL.md": HEAD, "gifts/skill.md": "# Gifts\n\nWraps gifts.\n\nMore."})
    assert {name: skill.definition.description for name, skill in found.items()} == {
        "track": "Finds a parcel.",
        "gifts": "Wraps gifts.",
    }


def test_a_repository_gives_its_skills_once_and_nothing_else():
    repository = {
        "repo/skills/track/SKILL.md": skill_md(HEAD),
        "repo/.claude/skills/track/SKILL.md": skill_md(HEAD),
        "repo/package.json": {"name": "repo", "description": "A package."},
        "repo/README.md": skill_md("description: A page."),
        "__MACOSX/repo/skills/track/._SKILL.md": b"\0\5",
    }
    found = inspect({"repo.zip": zip_of(repository)})
    assert (list(found.catalogue.by_name), found.refused) == (["track"], [])
    assert "is a copy of repo/skills/track/SKILL.md" in said(found.notes)
    assert "repo/README.md, repo/package.json" in said(found.notes)


def test_a_folder_of_loose_markdown_files_is_a_skill_each():
    files = {"late.md": skill_md("description: L."), "lost.md": skill_md("description: M.")}
    assert list(skills_in(files | {"README.md": "# Skills"})) == ["late", "lost"]


def test_a_zip_made_on_chinese_windows_keeps_its_file_names():
    data = zip_of({"track/SKILL.md": skill_md(HEAD), "track/XXXXXXXXXXXX.txt": "x"})
    data = data.replace(b"XXXXXXXXXXXX", "快递使用说明".encode("gbk"))
    [attachment] = only_skill("a.zip", data).definition.attachments
    assert attachment.path == "快递使用说明.txt"


def test_a_spreadsheet_gives_a_skill_for_each_row():
    rows = [
        ["Our skills"],
        ["描述", "技能名称", "参数", "示例", "权限", "版本", "优先级", "Ticket", "Ticket"],
        ["查物流", "查询订单", "id：Order #1: any\nkg: number", "- 到哪了\n- 快递呢", "敏感", 1.1],
        ["Refunds.", "refund", "id, reason", None, None, None, "5.0", "007", "008"],
    ]
    data = workbook_of(rows, lambda sheet: setattr(sheet["F3"], "number_format", "0.00"))
    track, refund = skills_in({"skills.xlsx": data}).values()
    assert (track.title, track.version, track.definition.level) == ("查询订单", "1.10", "sensitive")
    assert track.definition.properties == {
        "id": {"type": "string", "description": "Order #1: any"},
        "kg": {"type": "number"},
    }
    assert [example.user for example in track.definition.examples] == ["到哪了", "快递呢"]
    assert (list(refund.definition.properties), refund.definition.priority) == (["id", "reason"], 5)
    assert refund.definition.extra == {"Ticket": "007", "Ticket 9": "008"}


def test_a_priority_that_is_no_whole_number_is_reported():
    found = inspect({"a.csv": 'name,description,priority\na,b,"1,200"'})
    assert "row 2: The priority of “a” is “1,200”" in said(found.notes)


@pytest.mark.parametrize(
    ("written", "machine"),
    [
        ("查询订单", "cha_xun_ding_dan"),
        ("orders.get", "orders_get"),
        ("Track Parcel", "track_parcel"),
        ("caf\u00e9s", "cafes"),
        ("cafe\u0301s", "cafes"),
    ],
)
def test_a_name_that_models_cannot_take_becomes_the_title(written, machine):
    skill = only_skill("a.json", NAMED | {"name": written})
    assert (skill.name, skill.title) == (machine, written)


def test_such_a_name_is_kept_even_beside_a_title():
    skill = only_skill("a.json", NAMED | {"name": "orders.get", "title": "Orders"})
    assert (skill.title, skill.definition.extra) == ("Orders", {"original_name": "orders.get"})


def test_long_and_reserved_names_get_distinct_machine_names():
    found = skills_in({"a.json": [NAMED | {"name": n} for n in ("a" * 99, "a" * 100, "none")]})
    assert len(found) == 3
    assert all(len(name) <= 64 and name != "none" for name in found)


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("orders_get", "already a skill called “orders_get”, at a.yaml:2"),
        ("orders.get", "“orders.get” and “orders_get” would both be called orders_get"),
        ("Orders_Get", "would both be called"),
    ],
)
def test_a_clash_of_names_is_refused_with_its_line(second, cause):
    text = "skills:\n" + "".join(
        f"- {{name: {name}, description: d}}\n" for name in ("orders_get", second)
    )
    words = refusal(inspect, {"a.yaml": text})
    assert words.startswith("a.yaml, line 3: ")
    assert cause in words


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(lambda text: text.encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(lambda text: text.encode("utf-16"), id="UTF-16"),
        pytest.param(lambda text: text.encode("cp1252"), id="Windows-1252"),
        pytest.param(lambda text: text.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(lambda text: f"```yaml\n{text}\n```\n", id="code fence"),
    ],
)
@pytest.mark.parametrize("name", ["a.yaml", "a.json", "SKILL.md", "a.csv"])
def test_the_way_a_file_is_saved_makes_no_difference(name, saved):
    summary = "Où est le café ?"
    front = f"name: track\ndescription: {summary}"
    text = {
        "a.yaml": front,
        "a.json": json.dumps(NAMED | {"description": summary}, ensure_ascii=False, indent=1),
        "SKILL.md": skill_md(front, "One\nTwo"),
        "a.csv": f"name,description\ntrack,{summary}",
    }[name]
    assert only_skill(name, saved(text)) == only_skill(name, text)
    assert only_skill(name, text).definition.description == summary


@pytest.mark.parametrize("summary", ["Zoë Côté-Françoîs", "ñéñé üöü", "charset=gb2312 Noël"])
def test_valid_utf8_is_never_taken_for_another_encoding(summary):
    skill = only_skill("a.json", NAMED | {"description": summary})
    assert skill.definition.description == summary


@pytest.mark.parametrize(
    ("message", "encoding"),
    [("it’s late", "cp1252"), ("Где моя посылка", "cp1251"), ("查詢訂單", "big5")],
)
def test_a_table_of_one_row_is_read_in_its_own_encoding(message, encoding):
    text = f"message,expected_skill\n{message},track\n"
    assert decode(text.encode(encoding)) == text


def test_a_file_cut_in_the_middle_of_a_character_is_refused():
    with pytest.raises(BadInput, match="file_not_text"):
        decode("message\n退款".encode("utf-8-sig")[:-1])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_any_text_in_utf8_comes_back(text):
    assert decode(text.encode()) == decode(text.encode("utf-8-sig")) == text
