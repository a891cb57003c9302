"""Text that may be a key or a password. What clearly is one is an error, in `lint.secrets`."""

from collections.abc import Iterator
from typing import Any

import regex

from skills_app.core.finding import Finding
from skills_app.core.lint.secrets import text_fields
from skills_app.core.skill import Definition

_SECRET = regex.compile(
    r"(?<![A-Za-z0-9])(?:(?:sk|rk|skc)[-_](?=[\w-]{0,100}\d)[\w-]{16}|gh[pousr]_\w{20}|github_pat_\w{20}"
    r"|xox[abprs]-[\w-]{10}|AKIA[0-9A-Z]{16}|AIza[\w-]{30}|eyJ[\w-]{10,500}\.eyJ)"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY|://[^\s:/@]{1,100}:[^\s/@${<]{3,100}@"
    # A label, then a value that mixes letters and digits and is not a variable's name.
    r"|(?i:(?:api[ _-]?key|secret|token|password|passwd|密码|密钥|令牌)"
    r"[\"']?\s{0,3}(?:[:=：]|is |是|为)|bearer )"
    r"\s{0,3}[\"']?(?=\S{0,100}\d)(?=\S{0,100}[a-z])[\w+/!@#%*.-]{8}",
    regex.ASCII,
)


def secret_advice(definition: Definition) -> Iterator[Finding]:
    """Names only the field, so that the finding does not spread it."""
    for name, value in text_fields(definition).items():
        if find_secret(value):
            yield Finding.of("secret", field=name)


def find_secret(data: Any) -> str:
    """The first thing in JSON data that is shaped like a key or a password, or ""."""
    return next((found[0] for found in map(_SECRET.search, _texts(data)) if found), "")


def _texts(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _texts(each, str(name))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _texts(each, key)
    elif isinstance(value, str):
        yield f"{key}: {value}"
