"""Whatever goes out comes back the same."""

import json

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from skills_app.core.case import Case
from skills_app.core.conversation import Conversation, Message
from skills_app.formats.cases.write import case_rows
from skills_app.formats.skills.export import export
from skills_app.formats.skills.release import skill_yaml
from skills_app.formats.tables_out import write_table
from skills_app.formats.yaml_out import write_yaml
from skills_app.wire.tool_lists import TOOL_LISTS
from tests.support.samples import SHOP, cases_in, inspect, only_skill, said, skills_in

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)

TRICKY = [
    *("no", "NO", "y", "null", "~", "true", "007", "089", "0o17", "1e3", "1.10", "12:30", "<<"),
    *("2026-01-02", "---", "----", "\\---", "#", " #x", ": ", "'", '"', "=1+1", "'=1", "_x000D_"),
    *("\n", "\t", " ", "\x85", "\u2028", "\ufeff", "\x1b", "退款", "🙂", "é", "{{a}}", "```"),
]
pieces = st.sampled_from(TRICKY) | st.text(st.characters(codec="utf-8"), max_size=4)
texts = st.lists(pieces, max_size=3).map("".join)
words = texts.map(lambda text: text.replace("\0", "").strip()).filter(bool)
numbers = st.integers() | st.floats(allow_nan=False, allow_infinity=False)
values = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)
properties = st.fixed_dictionaries(
    {"type": st.sampled_from(["string", "number", "boolean", ["string", "null"]])},
    optional={"description": texts, "default": values, "enum": st.lists(values, max_size=3)},
)
schemas = st.fixed_dictionaries(
    {"type": st.just("object"), "properties": st.dictionaries(texts, properties, max_size=2)},
    optional={"x-vendor": values, "additionalProperties": st.booleans()},
)
examples = st.fixed_dictionaries(
    {"user": texts}, optional={"params": st.dictionaries(texts, values, max_size=2), "why": values}
)
attachments = st.fixed_dictionaries(
    {
        "path": st.sampled_from(["run.py", "文档/a.md", "b/SKILL.md", ".git/config", "prompt.md"]),
        "base64": st.sampled_from(["", "AP8="]),
    }
)
entries = st.fixed_dictionaries(
    {
        "name": st.from_regex(r"[a-zA-Z0-9_-]{1,64}", fullmatch=True) | words,
        "description": words,
        "parameters": schemas,
    },
    optional={
        "license": texts,
        "metadata": st.dictionaries(texts, texts, max_size=2) | values,
        "unknown": values,
        "format": st.sampled_from(["json", None]),
        "title": words,
        "version": words,
        "permission": st.sampled_from(["read", "write", "sensitive"]),
        "use_when": st.lists(texts, max_size=2),
        "not_for": st.lists(texts, max_size=2),
        "examples": st.lists(examples, max_size=2),
        "negative_examples": st.lists(texts, max_size=2),
        "tags": st.lists(texts, max_size=2),
        "priority": st.integers(-99, 99),
        "instructions": texts,
        "attachments": st.lists(attachments, max_size=3),
    },
)


def exact(value):
    """Python takes 1, 1.0 and True to be equal, and ignores the order of keys."""
    return json.dumps(value)


def catalogue_of(entry):
    found = inspect({"in.json": json.dumps([entry])})
    assert said(found.refused) == ""
    return found.catalogue


def read_back(catalogue, format):
    exported = export(catalogue, format)
    return only_skill(f"out.{exported.suffix}", exported.as_one_file())


@pytest.mark.parametrize("format", ["yaml", "yaml-folders", "skill-md"])
@seeded
@given(entries)
def test_the_full_formats_carry_a_whole_skill(format, entry):
    catalogue = catalogue_of(entry)
    back = read_back(catalogue, format)
    assert exact(back.data()) == exact(catalogue.skills[0].data())
    assert exact(back.definition.parameters) == exact(entry["parameters"])


@seeded
@given(entries)
def test_a_single_version_comes_back(entry):
    [skill] = catalogue_of(entry).skills
    assert skills_in({"version.yaml": skill_yaml(skill)}) == {skill.name: skill}


@seeded
@given(words, schemas, st.sampled_from(TOOL_LISTS))
def test_tool_lists_carry_the_description_and_the_schema(description, schema, format):
    entry = {"name": "a", "description": description, "parameters": schema}
    back = read_back(catalogue_of(entry), format).definition
    assert (back.description, exact(back.parameters)) == (description, exact(schema))


@settings(seeded, max_examples=150)
@given(st.dictionaries(texts, values, max_size=4))
def test_yaml_1_1_and_1_2_readers_agree(data):
    text = write_yaml(data)
    assert exact(yaml.safe_load(text)) == exact(data)
    assert exact(YAML(typ="safe", pure=True).load(text)) == exact(data)


# CSV cannot tell a carriage return in a cell from the line ending that an editor gave it.
cells = words.filter(lambda text: "\r" not in text)
turns = st.builds(Message, role=st.sampled_from(["user", "assistant", "system"]), content=cells)
cases = st.builds(
    Case,
    conversation=st.builds(
        Conversation,
        messages=st.builds(
            lambda earlier, last: (*earlier, Message(role="user", content=last)),
            st.lists(turns, max_size=2),
            cells,
        ),
        today=st.none() | st.dates(),
    ),
    skills=st.lists(st.sampled_from([s.name for s in SHOP]), max_size=3, unique=True).map(tuple),
    ask_back=st.booleans(),
    params=st.none() | st.dictionaries(texts, values, max_size=2),
    kind=st.sampled_from(["typical", "negative", "boundary", "multi-intent"]),
    must_pass=st.booleans(),
    note=st.just("") | cells,
)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@seeded
@given(st.lists(cases, min_size=1, max_size=4))
def test_downloaded_cases_come_back(kind, written):
    assert cases_in(write_table(kind, case_rows(written)), f"cases.{kind}") == written


KNOWN_KEYS = [
    *("name", "description", "wording", "parameters", "inputSchema", "examples", "permission"),
    *("negative_examples", "steps", "attachments", "not_for", "tags", "annotations", "function"),
    *("type", "skills", "tools", "router", "result", "format", "priority", "error_replies"),
    *("description_ref", "implementation", "enabled", "properties", "required", "items", "call"),
    *("user", "level", "skill", "path", "summary", "metadata", "skill-console", "params"),
]
shapes = st.recursive(
    st.none() | st.booleans() | numbers | texts | st.sampled_from(["object", "a(b=", "²"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(KNOWN_KEYS), inner, max_size=3)
    ),
    max_leaves=8,
)


@settings(seeded, max_examples=200)
@given(st.dictionaries(st.sampled_from(KNOWN_KEYS), shapes, max_size=2))
def test_a_field_of_any_shape_is_read_or_refused_in_words(fields):
    text = write_yaml({"name": "a", "description": "b"} | fields)
    for found in (inspect({"a.yaml": text}), inspect({"SKILL.md": f"---\n{text}---\n"})):
        assert found.entries or said(found.refused)
        for format in ("yaml", "skill-md", *TOOL_LISTS):
            assert export(found.catalogue, format).as_one_file()
