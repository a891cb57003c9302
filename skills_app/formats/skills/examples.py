"""Examples, as `user` with `params` or as `input` with a `call` written out."""

import re
from ast import literal_eval
from typing import Any

from skills_app.core.finding import BadInput, bad_input
from skills_app.core.skill import NO_SKILL, Example, NegativeExample, Schema
from skills_app.core.text import gist
from skills_app.formats.scalars import as_list, as_mapping, as_text, settle
from skills_app.formats.skills.names import machine_name
from skills_app.wire.documents import Plain, read_json, read_yaml

_MESSAGE = ("user", "input", "message", "query", "utterance", "text", "prompt")
_LONGEST_CALL = 10_000
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|.""", re.DOTALL)


def read_examples(
    written: Any, name: str, schema: Schema
) -> tuple[list[Example], list[NegativeExample]]:
    """An example that calls another skill, or none, is a negative one."""
    examples, negative = [], []
    for message, rest in map(_split, as_list(written)):
        called, params = _read_call(as_text(rest.pop("call", ""), "call"))
        # A skill called gift-cards is written gift_cards(...) in a call.
        if called and gist(_reference(called)) != gist(name):
            extra = settle(rest | ({"params": params} if params else {}))
            negative.append(NegativeExample(user=message, instead=_reference(called), extra=extra))
            continue
        for key in ("params", "parameters", "arguments", "args"):
            params |= as_mapping(rest.pop(key, None), key)
        examples.append(Example(user=message, params=settle(params, schema), extra=settle(rest)))
    return examples, negative


def read_negative_examples(written: Any) -> list[NegativeExample]:
    found = []
    for message, rest in map(_split, as_list(written)):
        key = "instead" if "instead" in rest else "call"
        called, params = _read_call(as_text(rest.pop(key, ""), key))
        extra = settle(rest | ({"params": params} if params else {}))
        found.append(NegativeExample(user=message, instead=_reference(called), extra=extra))
    return found


def _reference(name: str) -> str:
    return "" if name.lower() in ("", NO_SKILL) else machine_name(name)


def _split(example: Any) -> tuple[str, dict[str, Any]]:
    if not isinstance(example, dict):
        return as_text(example, "examples"), {}
    key = next((key for key in _MESSAGE if key in example), None)
    if key is None:
        raise bad_input("example_without_message")
    return as_text(example[key], key), {k: v for k, v in example.items() if k != key}


def _read_call(text: str) -> tuple[str, dict[str, Any]]:
    """`fee(weight=2.5, country="SE")`. It is split into tokens, and never evaluated."""
    name, bracket, rest = text.strip().partition("(")
    if not bracket:
        return name, {}
    try:
        if len(rest) > _LONGEST_CALL or not rest.endswith(")"):
            raise ValueError
        inside = rest[:-1].strip()
        if inside.startswith("{"):
            return name.strip(), dict(read_json(inside))
        pairs = (piece.split("=", 1) for piece in _arguments(inside) if piece.strip())
        return name.strip(), {key.strip(): _literal(value.strip()) for key, value in pairs}
    except (ValueError, SyntaxError, IndexError, BadInput) as error:
        raise bad_input("call_unreadable", call=text[:100]) from error


def _arguments(text: str) -> list[str]:
    """Split at the commas that are outside brackets and quotation marks."""
    pieces, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in "([{") - (token in ")]}")
        if token == "," and not depth:
            pieces.append("")
        else:
            pieces[-1] += token
    return pieces


def _literal(text: str) -> Any:
    if text.startswith(("'", '"')) and _TOKEN.fullmatch(text):
        # An emoji may be escaped as two halves, as JSON writes it.
        value: str = literal_eval(text.replace("\n", "\\n"))
        return value.encode("utf-16", "surrogatepass").decode("utf-16")
    if text.startswith(("[", "{")):
        return read_yaml(text)[0]
    return None if text in ("None", "null") else Plain(text)
