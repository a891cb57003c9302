"""Where a skill holds a key or a password, which everyone who gets the release could read."""

import hashlib
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from skills_app.core.catalogue import RouterSettings
from skills_app.core.finding import Finding
from skills_app.core.lint.credentials import searchable, secret_line, secrets_in, without_secrets
from skills_app.core.skill import Attachment, Definition, Skill

# What stands under these keys was written to show what a customer might say.
_SAMPLES = ("examples", "negative_examples", "example", "input_examples")
_LINES_KEPT = 50_000

_lines: dict[tuple[str, bytes], int | None] = {}


class Held(NamedTuple):
    """One attachment or one field. The values are never to be shown or stored."""

    is_file: bool
    # The file's path, or the field's name.
    place: str
    values: frozenset[str]


def secret_errors(skill: Skill) -> Iterator[Finding]:
    if any(secrets_in(skill.title)):
        yield Finding.of("lint_secret", field="title")
    for held in held_secrets(skill.definition):
        if held.is_file:
            yield Finding.of("lint_secret_file", path=held.place)
        else:
            yield Finding.of("lint_secret", field=held.place)


def prompt_errors(router: RouterSettings) -> Iterator[Finding]:
    if any(secrets_in(router.system_prompt)):
        yield Finding.of("lint_secret", field="system_prompt")


def held_secrets(definition: Definition) -> Iterator[Held]:
    yield from held_in_text(definition)
    for each in definition.attachments:
        if line_in(each) is not None:
            inside = secrets_in(searchable(b64decode(each.base64)))
            yield Held(True, shown_path(each), frozenset(inside))


def held_in_text(definition: Definition) -> Iterator[Held]:
    fields = text_fields(definition)
    # Nearly every skill has none, and one search is quicker than one for each field.
    if _values_in(fields):
        for name, value in fields.items():
            if values := _values_in({name: value}):
                yield Held(False, name, values)


def text_fields(definition: Definition) -> dict[str, Any]:
    fields = definition.model_dump(exclude={"attachments"}, exclude_defaults=True)
    return {**fields.pop("wording", {}), **fields}


def line_in(attachment: Attachment) -> int | None:
    """The line of a file that gives a secret away.

    Remembered, since the gate and the editor ask about the same large files again and again.
    """
    key = attachment.path, hashlib.sha256(attachment.base64.encode()).digest()
    with suppress(KeyError):
        return _lines[key]
    if len(_lines) > _LINES_KEPT:
        _lines.clear()
    line = _lines[key] = secret_line(attachment.path, b64decode(attachment.base64))
    return line


def shown_path(attachment: Attachment) -> str:
    return without_secrets(attachment.path)


def _values_in(fields: dict[str, Any]) -> frozenset[str]:
    texts = list(_texts(fields, "", is_sample=False))
    return frozenset(
        value
        for kind in {is_sample for is_sample, _text in texts}
        for value in secrets_in("\n\0".join(t for k, t in texts if k == kind), is_sample=kind)
    )


def _texts(value: Any, key: str, *, is_sample: bool) -> Iterator[tuple[bool, str]]:
    """Each text after its key, since the key may be what says that it is a password."""
    is_sample = is_sample or key in _SAMPLES
    if isinstance(value, dict):
        for name, each in value.items():
            # A schema gives a parameter's value one level below its name.
            label = key if name in ("default", "const") else str(name)
            yield from _texts(each, label, is_sample=is_sample)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _texts(each, key, is_sample=is_sample)
    elif isinstance(value, str):
        yield is_sample, f"{key}: {value}"
