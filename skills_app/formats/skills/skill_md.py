"""SKILL.md, as people write it and as its specification wants it."""

import json
import re
from typing import Any

from skills_app.core.catalogue import Catalogue
from skills_app.core.finding import BadInput, Finding, bad_input
from skills_app.core.listing import length_notes
from skills_app.core.skill import LONGEST_DESCRIPTION, Skill
from skills_app.formats.skills.entry import SCHEMA_KEYS, read_entry
from skills_app.formats.skills.front_matter import read_front_matter
from skills_app.formats.skills.names import folder_name
from skills_app.formats.skills.release import attachments_as_files, skill_data
from skills_app.formats.yaml_out import write_yaml
from skills_app.wire.documents import Plain, read_json
from skills_app.wire.release import FORMAT

# Under this key of `metadata` travels all that the format has no field for.
_CARRIED = "skill-console"
_HYPHENS = r"\x2d\x2d\x2d"
_OWN_TEXTS = {"license": 10_000, "compatibility": 500, "allowed-tools": 10_000}
# Keys that change what some agents do, but that the specification's validator refuses.
_AGENT_KEYS = {
    *("allowed-tools", "when_to_use", "argument-hint", "arguments", "disable-model-invocation"),
    *("user-invocable", "model", "effort", "context", "agent", "hooks", "paths", "shell"),
}
# No specification says what these hold, so files give them any shape.
_ANY_SHAPE = (
    *("title", "display_name", "version", "owner", "group", "examples", "negative_examples"),
    *("attachments", "instructions", "error_replies", "steps", "wording", "use_when", "not_for"),
    *("plain_description", "verbose_description", *SCHEMA_KEYS),
)
# A comment, such as a licence, may stand before it.
_FRONT = re.compile(
    r"\A(\s*+(?:(?><!--.*?-->)\s*+)*+)---+[ \t]*\n(.*?)^(?:---+|\.\.\.)[ \t]*(?:\n|\Z)",
    re.DOTALL | re.MULTILINE,
)
# With no closing line, the fields end at a heading, or at a paragraph that is no field.
_BODY = re.compile(r"\n\n(?=#|[^\s:]++[ \n]|[^\x00-\x7f])")


def read_skill_md(text: str, folder: str) -> tuple[dict[str, Any], list[Finding]]:
    """The file as a document that lists one skill, and what is worth knowing about it."""
    text = re.sub(r"\r\n?", "\n", text)
    head, body = _parts(text)
    fields, notes = read_front_matter(head)
    name = fields.get("name")
    fields["name"] = name if name and isinstance(name, str) else folder
    if not fields.get("description"):
        paragraphs = (p.strip() for p in re.sub(r"(?m)^#.*", "", body).split("\n\n"))
        fields["description"] = next(filter(None, paragraphs), "")
        notes += [Finding.of("description_from_body")] if fields["description"] else []
    metadata = fields.get("metadata")
    if isinstance(metadata, dict) and isinstance(metadata.get(_CARRIED), str):
        return {"format": FORMAT, "skills": [_with_carried(fields, body)]}, notes
    if isinstance(metadata, dict):
        # The specification makes these text, so `version: 1.0` is not a number.
        fields["metadata"] = {k: str(v) if isinstance(v, Plain) else v for k, v in metadata.items()}
    for key in _ANY_SHAPE:
        if key in fields and ((key == "instructions" and body) or not _is_readable(key, fields)):
            fields[f"x-{key}"] = fields.pop(key)
            notes.append(Finding.of("key_set_aside", key=key))
    return {"skills": [fields | ({"instructions": body} if body else {})]}, notes


def _parts(text: str) -> tuple[str, str]:
    """The front matter, on the file's own line numbers, and the body."""
    if front := _FRONT.match(text):
        return "\n" * (front[1].count("\n") + 1) + front[2], text[front.end() :].strip("\n")
    if text.lstrip().startswith("---") or re.search(r"^(name|description):", text, re.MULTILINE):
        described = re.search(r"^description:", text, re.MULTILINE)
        body = _BODY.search(text, described.end() if described else 0)
        end = body.start() + 1 if body else len(text)
        return text[:end], text[end:].strip("\n")
    return "", text.strip("\n")


def _is_readable(key: str, fields: dict[str, Any]) -> bool:
    try:
        read_entry({"name": "skill", "description": "skill", key: fields[key]})
    except BadInput:
        return False
    return True


def skill_md_folders(catalogue: Catalogue) -> tuple[dict[str, bytes], list[Finding]]:
    files: dict[str, bytes] = {}
    folders, notes = plan_folders(catalogue)
    for folder, name in folders.items():
        rest, beside = attachments_as_files(catalogue.by_name[name], folder)
        files |= {f"{folder}/SKILL.md": _write(rest, folder).encode()} | beside
    return files, notes


def plan_folders(catalogue: Catalogue) -> tuple[dict[str, str], list[Finding]]:
    """Each folder with its skill's name, and what a reader of them should know."""
    taken: dict[str, str] = {}
    notes = [Finding.of("export_in_metadata"), *length_notes(catalogue.skills)]
    # Names that fit already come first, so that they are the ones to keep their folders.
    for skill in sorted(catalogue.skills, key=lambda s: (folder_name(s.name) != s.name, s.name)):
        folder = wanted = folder_name(skill.name)
        for number in range(2, len(taken) + 3):
            if folder not in taken:
                break
            folder = f"{wanted[:58].rstrip('-')}-{number}"
        if folder != wanted:
            notes.append(
                Finding.of("export_clash", name=skill.name, other=taken[wanted], folder=folder)
            )
        if len(skill.definition.description) > LONGEST_DESCRIPTION:
            notes.append(Finding.of("export_cut", name=skill.name, most=LONGEST_DESCRIPTION))
        if hidden := _AGENT_KEYS & skill.definition.extra.keys() - _own_texts(skill).keys():
            keys = ", ".join(sorted(hidden))
            notes.append(Finding.of("export_keys_hidden", name=skill.name, keys=keys))
        taken[folder] = skill.name
    return taken, notes


def _write(skill: Skill, folder: str) -> str:
    data, extra = skill_data(skill), skill.definition.extra
    front: dict[str, Any] = {
        "name": folder,
        "description": data.pop("description")[:LONGEST_DESCRIPTION],
    }
    if front["description"] != skill.definition.description:
        data["cut_to"] = front["description"]
    front |= _own_texts(skill)
    # A null holds the place of each key that the file itself has, since order counts in a digest.
    data |= dict.fromkeys(_own_texts(skill))
    metadata = extra.get("metadata")
    fits = (
        isinstance(metadata, dict)
        and metadata
        and all(isinstance(v, str) for v in metadata.values())
    )
    metadata, data = (data["metadata"], data | {"metadata": None}) if fits else ({}, data)
    body = skill.definition.instructions
    if body == _as_read(body):
        data.pop("instructions", None)
    front["metadata"] = metadata | {_CARRIED: json.dumps(data, ensure_ascii=False)}
    # The reference parser ends the front matter at the next three hyphens, wherever they are.
    return f"---\n{write_yaml(front).replace('---', _HYPHENS)}---\n\n{body}\n"


def _own_texts(skill: Skill) -> dict[str, str]:
    extra = skill.definition.extra
    return {
        key: extra[key]
        for key, longest in _OWN_TEXTS.items()
        if isinstance(extra.get(key), str) and 0 < len(extra[key]) <= longest
    }


def _as_read(body: str) -> str:
    return re.sub(r"\r\n?", "\n", body).strip("\n")


def _with_carried(fields: dict[str, Any], body: str) -> dict[str, Any]:
    """What the console carried along, except where someone has since edited the file itself."""
    carried = read_json(str(fields["metadata"].pop(_CARRIED)))
    if not isinstance(carried, dict):
        raise bad_input("field_not_mapping", field=f"metadata.{_CARRIED}")
    if not fields["metadata"]:
        del fields["metadata"]
    if str(fields["name"]).startswith(folder_name(str(carried.get("name")))[:57]):
        del fields["name"]
    if fields["description"] == carried.pop("cut_to", None):
        del fields["description"]
    if body != _as_read(str(carried.get("instructions", ""))):
        fields["instructions"] = body
    for key in (*_OWN_TEXTS, "metadata"):
        if key not in fields and carried.get(key) is None:
            carried.pop(key, None)
    return carried | fields
