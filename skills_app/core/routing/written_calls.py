"""Calls that a model wrote into its text, as it does when its server has no parser for them."""

import ast
import json
import re
from collections.abc import Container, Iterator
from typing import Any

from skills_app.core.routing.loose_json import LONGEST_REPAIRED, Unreadable, read_json

# A name and its arguments, both as they were written.
Written = tuple[Any, Any]

_NAME = r"[\w.:-]{1,200}"
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input", "params", "action_input")
_NAME_KEYS = ("name", "recipient_name", "tool", "tool_name", "function", "action")
_LIST_KEYS = ("tool_calls", "tool_uses", "function_call", "functionCall", "tool_call", "function")

# Signs that only a call has. Text with one of them is a call, whether or not it can be read.
_MARK = re.compile(
    r"<[/|｜]?(?:\w{1,20}:)?(?:tool[_▁ ]?(?:call|use|code)|function(?:[=>]|_call|\s+name=)"
    r"|invoke\b|python_(?:tag|start))|\[TOOL_(?:CALLS|REQUEST)\]|```tool_c|\bto=functions\.",
    re.IGNORECASE,
)
_BLOCK = re.compile(r"<tool_call>(.*?)(?=</tool_call>|<tool_call>|\Z)", re.DOTALL)
_ELEMENT = re.compile(
    rf"<(?:function|invoke)(?:=|\s+name=)[\"']?({_NAME})[\"']?>(.*?)(</(?:function|invoke)>|\Z)",
    re.DOTALL,
)
_PARAMETER = re.compile(
    r"<parameter(?:=|\s+name=)[\"']?([^\"'<>]{1,200})[\"']?[^<>]{0,50}>(.*?)"
    r"(?=</parameter>|<parameter|\Z)",
    re.DOTALL,
)
_KEY_AND_VALUE = re.compile(
    r"<arg_key>([^<>]{1,200})</arg_key>\s*<arg_value>(.*?)(?=</arg_value>|\Z)", re.DOTALL
)
# A name between a model's own tokens, with JSON after it: Mistral, DeepSeek, Kimi and gpt-oss.
_TOKENS = re.compile(
    r"(?:\[TOOL_CALLS\]|<｜tool▁call▁begin｜>(?:function<｜tool▁sep｜>)?|<\|tool_call_begin\|>|\bto=)"
    rf"\s?({_NAME})[^{{]{{0,100}}(?=\{{)"
)
_WRAPPING = re.compile(r"```\w*|<\|\w+\|>|</?tool_(?:call|code)>")
_FUNCTION = re.compile(rf"\[?\s*(?:print\()?({_NAME})\(")
_OPENS_JSON = re.compile(r"\{\s*[\"']")
_NAMES_IN_JSON = re.compile(rf"[\"'](?:{'|'.join(_NAME_KEYS)})[\"']\s*:\s*[\"']({_NAME})")


def written_calls(content: str, shown: Container[str]) -> list[Written]:
    """Empty if the text is words for the user. A call that cannot be read is `Unreadable`."""
    if not _MARK.search(content):
        text = content[:LONGEST_REPAIRED]
        return _as_python(text, shown) or _as_json(text, shown, is_marked=False)
    if len(content) > LONGEST_REPAIRED:
        raise Unreadable
    return [call for text in _BLOCK.findall(content) or [content] for call in _marked(text, shown)]


def calls_in(data: Any, shown: Container[str], *, is_marked: bool = True) -> list[Written]:
    """The calls that JSON holds. Unless it is marked as a call, it has to look like one."""
    if isinstance(data, list):
        return [call for each in data for call in calls_in(each, shown, is_marked=is_marked)]
    if isinstance(data, dict):
        for key in _LIST_KEYS:
            if isinstance(data.get(key), dict | list):
                return calls_in(data[key], shown)
        name = next((data[key] for key in _NAME_KEYS if isinstance(data.get(key), str)), None)
        given = [data[key] for key in _ARGUMENT_KEYS if key in data]
        if name and given:
            return [(name, given[0])]
        if name and (is_marked or skill_named(name, shown) in shown):
            return [(name, {k: v for k, v in data.items() if v != name and k != "type"})]
        if len(data) == 1 and all(k in shown and isinstance(v, dict) for k, v in data.items()):
            return list(data.items())
    if is_marked:
        raise Unreadable
    return []


def skill_named(name: str, shown: Container[str]) -> str:
    """The skill that a name stands for, without the namespace or tokens that a model put on it."""
    bare = re.sub(r"<\|.*|:\d+\Z", "", name.strip(), flags=re.DOTALL)
    inner = re.sub(r"\A(?:functions?|tools?|default_api)[.:/]", "", bare)
    return next((each for each in (name, bare, inner) if each in shown), name)


def _marked(text: str, shown: Container[str]) -> list[Written]:
    calls = (
        _as_elements(text)
        or _as_pairs(text, shown)
        or _after_tokens(text)
        or _as_python(text, shown)
        or _as_json(text, shown, is_marked=True)
    )
    if not calls:
        raise Unreadable
    return calls


def _as_elements(text: str) -> list[Written]:
    """Llama's, Qwen's and Claude's tags. The schema later gives each value its type."""
    calls = []
    for name, body, closing in _ELEMENT.findall(text):
        if not closing and not body.rstrip().endswith(("}", "</parameter>")):
            raise Unreadable
        values = {key: value.strip("\n") for key, value in _PARAMETER.findall(body)}
        calls.append((name, values or body))
    return calls


def _as_pairs(text: str, shown: Container[str]) -> list[Written]:
    """GLM's: a name, and then each key and value in tags of their own."""
    name = text.partition("<arg_key>")[0].strip()
    values = dict(_KEY_AND_VALUE.findall(text))
    is_whole = len(values) == text.count("<arg_key>")
    return [(name, values)] if is_whole and (values or name in shown) else []


def _after_tokens(text: str) -> list[Written]:
    return [(found[1], _json_at(text, found.end())[0]) for found in _TOKENS.finditer(text)]


def _as_python(text: str, shown: Container[str]) -> list[Written]:
    """`[check_stock(item="kettles")]`. It is parsed, and never run."""
    for piece in map(str.strip, _WRAPPING.split(text)):
        opening = _FUNCTION.match(piece)
        if opening and skill_named(opening[1], shown) in shown:
            try:
                lines = ast.parse(piece).body
                return [call for line in lines for call in _python_calls(line)]
            except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError) as error:
                raise Unreadable from error
    return []


def _python_calls(node: ast.AST) -> Iterator[Written]:
    match node:
        case ast.Expr(value=inner) | ast.Call(func=ast.Name(id="print"), args=[inner]):
            yield from _python_calls(inner)
        case ast.List(elts=calls) | ast.Tuple(elts=calls):
            for each in calls:
                yield from _python_calls(each)
        case ast.Call(func=name, args=[], keywords=given) if all(each.arg for each in given):
            values = {each.arg: ast.literal_eval(each.value) for each in given}
            yield ast.unparse(name), json.dumps(values)
        case ast.Call(func=name, args=[ast.Dict() as whole], keywords=[]):
            yield ast.unparse(name), ast.unparse(whole)
        case _:
            raise Unreadable


def _as_json(text: str, shown: Container[str], *, is_marked: bool) -> list[Written]:
    calls: list[Written] = []
    end = 0
    try:
        while opening := _OPENS_JSON.search(text, end):
            data, end = _json_at(text, opening.start())
            calls += calls_in(data, shown, is_marked=is_marked)
    except (Unreadable, RecursionError) as error:
        if is_marked or calls:
            raise Unreadable from error
    if not calls and any(name in shown for name in _NAMES_IN_JSON.findall(text)):
        raise Unreadable
    return calls


def _json_at(text: str, start: int) -> tuple[Any, int]:
    """The value that starts there, and where it ends. A faulty one takes the rest of the text."""
    try:
        end = json.JSONDecoder().raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        end = len(text)
    return read_json(text[start:end]), end
