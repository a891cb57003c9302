"""Reading a release exactly as the console writes it. docs/release.schema.json describes it.

Nothing is guessed or put right here. `formats.skills` reads what people write.
"""

import json
from typing import Any, NamedTuple

from pydantic import ValidationError

from skills_app.core.catalogue import MAIN, Catalogue, RouterSettings, Way
from skills_app.core.finding import bad_input
from skills_app.core.record import Record
from skills_app.core.skill import Definition, Permission, Skill, Wording
from skills_app.wire.documents import Plain, read_yaml

FORMAT = 1
# A skill has these keys only where it uses them.
_OPTIONAL = Definition.model_fields.keys() - {"level", "extra"}


class ReleaseFile(NamedTuple):
    catalogue: Catalogue
    # None in a file that was converted, and never published.
    number: int | None
    # The one that the file states, which a damaged file's catalogue does not have.
    digest: str | None

    @property
    def matches_digest(self) -> bool:
        return self.digest in (None, self.catalogue.digest)


class _Entry(Record, extra="allow"):
    name: str
    title: str = ""
    version: str
    owner: str
    permission: Permission
    description: str
    wording: Wording
    parameters: dict[str, Any]
    examples: list[dict[str, Any]]
    negative_examples: list[dict[str, Any]]


class Addressee(Record, extra="ignore"):
    """The assistant that a file is for."""

    name: str = MAIN
    way: Way = "route"


class _Document(Record):
    release: int | None = None
    digest: str
    assistant: Addressee = Addressee()
    router: RouterSettings
    skills: list[_Entry]


def read_release_yaml(content: bytes) -> ReleaseFile:
    """The release, or `BadInput`. Top-level keys that a newer console adds are passed over."""
    try:
        documents = read_yaml(content.decode())
    except UnicodeError as error:
        raise bad_input("file_not_text") from error
    written = documents[0] if len(documents) == 1 and isinstance(documents[0], dict) else {}
    if (format := str(written.get("format"))) != str(FORMAT):
        raise bad_input("format_unknown", format=format[:20])
    known = {key: _as_data(written[key]) for key in _Document.model_fields if key in written}
    try:
        document = _Document.model_validate(known)
        skills = tuple(map(_skill, document.skills))
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise bad_input("field_invalid", field=field, detail=first["msg"]) from error
    catalogue = Catalogue(
        skills=skills,
        router=document.router,
        assistant=document.assistant.name,
        way=document.assistant.way,
    )
    if len(catalogue.by_name) < len(skills):
        raise bad_input("field_invalid", field="skills", detail="Two have the same name")
    return ReleaseFile(catalogue, document.release, document.digest)


def _as_data(value: Any) -> Any:
    """JSON data. The console quotes all text, so a bare word is a number, `true` or `false`."""
    if isinstance(value, dict):
        return {key: _as_data(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_as_data, value))
    if not isinstance(value, Plain):
        return value
    try:
        return json.loads(value)
    except ValueError as error:
        raise bad_input("yaml_invalid", detail=f"{value[:50]} should be quoted") from error


def _skill(entry: _Entry) -> Skill:
    others = entry.model_extra or {}
    fields = {key: value for key, value in others.items() if _is_field(key, value)}
    # The description is what the model is to read, even if its parts would be worded otherwise.
    is_in_parts = entry.description == entry.wording.description
    definition = {
        "wording": entry.wording if is_in_parts else Wording(summary=entry.description),
        "parameters": entry.parameters,
        "examples": [_example(each, "params") for each in entry.examples],
        "negative_examples": [_example(each, "instead") for each in entry.negative_examples],
        "level": entry.permission.level,
        "extra": {key: value for key, value in others.items() if key not in fields},
    }
    return Skill(
        name=entry.name,
        definition=Definition.model_validate(definition | fields),
        permission=entry.permission,
        title=entry.title,
        version=entry.version,
        owner=entry.owner,
    )


def _is_field(key: str, value: Any) -> bool:
    """Tells a definition's field from an imported key of the same name, which has another shape."""
    if key not in _OPTIONAL:
        return False
    try:
        # Compared as JSON, since Python takes true and 1 to be equal.
        return json.dumps(Definition(**{key: value}).data()) == json.dumps({key: value})
    except ValidationError:
        return False


def _example(written: dict[str, Any], second: str) -> dict[str, Any]:
    """Its message and its `second` field, with any other keys under `extra`."""
    own = {key: written[key] for key in ("user", second) if key in written}
    return own | {"extra": {key: value for key, value in written.items() if key not in own}}
