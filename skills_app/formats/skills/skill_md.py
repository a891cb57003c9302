"""SKILL.md, as people write it and as its specification wants it."""

import json
import re
from typing import Any

from skills_app.core.catalogue import Catalogue
from skills_app.core.finding import BadInput, Finding, bad_input
from skills_app.core.skill import Skill
from skills_app.formats.documents import read_json, read_yaml
from skills_app.formats.skills.names import folder_name
from skills_app.formats.skills.release import FORMAT, attachments_as_files, skill_data
from skills_app.formats.yaml_out import write_yaml

LONGEST_DESCRIPTION = 1024
# Under this key of `metadata` travels all that the format has no field for.
_CARRIED = "skill-console"
_HYPHENS = r"\x2d\x2d\x2d"
_OWN_TEXTS = {"license": 10_000, "compatibility": 500, "allowed-tools": 10_000}
_FRONT = re.compile(r"\A(\s*)---[ \t]*\n(.*?)^---[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_LOOSE_VALUE = re.compile(r"^([\w-]+):[ \t]+([^\s\"'|>].*(?:\n[ \t]+\S.*)*)", re.MULTILINE)


def read_skill_md(text: str, folder: str) -> dict[str, Any]:
    text = re.sub(r"\r\n?", "\n", text)
    if front := _FRONT.match(text):
        # The line breaks keep errors on the file's own line numbers.
        fields, body = _front_matter(f"{front[1]}\n{front[2]}"), text[front.end() :].strip("\n")
    elif text.lstrip().startswith("---") or re.search(r"^(name|description):", text, re.MULTILINE):
        fields, body = _front_matter(text), ""
    else:
        fields, body = {}, text.strip("\n")
    fields.setdefault("name", folder)
    if not fields.get("description"):
        paragraphs = (p.strip() for p in re.sub(r"(?m)^#.*", "", body).split("\n\n"))
        fields["description"] = next(filter(None, paragraphs), "")
    metadata = fields.get("metadata")
    if isinstance(metadata, dict) and isinstance(metadata.get(_CARRIED), str):
        return _with_carried(fields, body)
    return fields | ({"instructions": body} if body else {})


def skill_md_folders(catalogue: Catalogue) -> tuple[dict[str, bytes], list[Finding]]:
    files: dict[str, bytes] = {}
    taken: dict[str, str] = {}
    notes = [Finding.of("export_in_metadata")]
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
        taken[folder] = skill.name
        rest, beside = attachments_as_files(skill, folder)
        files |= {f"{folder}/SKILL.md": _write(rest, folder).encode()} | beside
    return files, notes


def _write(skill: Skill, folder: str) -> str:
    data, extra = skill_data(skill), skill.definition.extra
    front: dict[str, Any] = {
        "name": folder,
        "description": data.pop("description")[:LONGEST_DESCRIPTION],
    }
    if front["description"] != skill.definition.description:
        data["cut_to"] = front["description"]
    for key, longest in _OWN_TEXTS.items():
        if isinstance(extra.get(key), str) and 0 < len(extra[key]) <= longest:
            front[key] = data.pop(key)
    metadata = extra.get("metadata")
    fits = (
        isinstance(metadata, dict)
        and metadata
        and all(isinstance(v, str) for v in metadata.values())
    )
    metadata = data.pop("metadata") if fits else {}
    body = skill.definition.instructions
    if body == _as_read(body):
        data.pop("instructions", None)
    front["metadata"] = metadata | {_CARRIED: json.dumps(data, ensure_ascii=False)}
    # The reference parser ends the front matter at the next three hyphens, wherever they are.
    return f"---\n{write_yaml(front).replace('---', _HYPHENS)}---\n\n{body}\n"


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
    return {"format": FORMAT} | carried | fields


def _front_matter(text: str) -> dict[str, Any]:
    try:
        documents = read_yaml(text)
    except BadInput as error:
        if error.problems[0].finding.code not in ("yaml_invalid", "yaml_alias_unknown", "yaml_tag"):
            raise
        documents = read_yaml(_LOOSE_VALUE.sub(_quoted_if_unreadable, text))
    if len(documents) > 1 or not isinstance(documents[0] if documents else {}, dict):
        raise bad_input("front_matter_unreadable")
    return dict(documents[0]) if documents else {}


def _quoted_if_unreadable(match: re.Match[str]) -> str:
    """Agents accept `description: Use when: ...` and `argument-hint: [a] [b]`, so people write them."""
    try:
        read_yaml(match[0])
    except BadInput:
        value = json.dumps(" ".join(match[2].split()), ensure_ascii=False)
        return f"{match[1]}: {value}" + "\n" * match[0].count("\n")
    return match[0]
