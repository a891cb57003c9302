"""A spreadsheet with a skill in each row."""

import re
from collections.abc import Iterator
from typing import Any

from skills_app.core.finding import Place, at, bad_input
from skills_app.formats.skills.parameters import read_property
from skills_app.formats.tables import Layout, Table, find_layout, read_tables
from skills_app.formats.text import Decoder
from skills_app.wire.documents import read_json, read_yaml

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
_HEADERS = {
    "name": "name,skill name,machine name,skill,tool name,tool,function,技能名称,技能名,名称,技能",
    "description": "description,what it does,summary,技能描述,描述,说明,功能",
    "title": "title,display name,标题,显示名称",
    "use_when": "use when,when to use,适用于,适用场景,使用场景",
    "not_for": "not for,不适用于,不适用场景",
    "parameters": "parameters,params,schema,details,参数",
    "examples": "examples,example,example messages,示例,例子,正例",
    "negative_examples": "negative examples,counter-examples,反例,负例",
    "owner": "owner,team,负责人,负责团队,团队",
    "permission": "permission,permission level,level,权限,权限级别",
    "group": "group,category,分组,类别",
    "tags": "tags,标签",
    "priority": "priority,优先级",
    "version": "version,版本",
    "enabled": "enabled,启用",
    "instructions": "instructions,prompt,提示词",
}
_PARAMETER_LINE = re.compile(r"(?:[-•*] )?([\w.-]+) ?: *([^\s\[{].*)")
_LISTS = ("use_when", "not_for", "examples", "negative_examples")


def sheet_rows(
    name: str, data: bytes, decoder: Decoder
) -> Iterator[tuple[Place, dict[str, str] | None]]:
    """Each row's cells by field or else by header, and None for a sheet with no header."""
    tables = [table for table in read_tables(name, data, _HEADERS, decoder) if table.rows]
    layouts = [find_layout(table.rows, _HEADERS, ("name", "description")) for table in tables]
    if not any(layouts):
        raise bad_input("sheet_without_skills")
    for table, layout in zip(tables, layouts, strict=True):
        file = f"{name} ({table.sheet})" if table.sheet else name
        if layout is None:
            yield Place(file), None
            continue
        header, keys = table.rows[layout.header].cells, _keys(table, layout)
        for row in table.rows[layout.header + 1 :]:
            if row.cells != header:
                with at(file, row=row.number):
                    table.check(row, header, layout.columns.values())
                cells = zip(keys, map(str.strip, row.cells), strict=False)
                yield Place(file, row=row.number), {key: cell for key, cell in cells if cell}


def _keys(table: Table, layout: Layout) -> list[str]:
    """A key for every column, and no two alike."""
    fields = {column: field for field, column in layout.columns.items()}
    keys: list[str] = []
    for column in range(max(len(row.cells) for row in table.rows)):
        heading = table.rows[layout.header].cell(column).strip()
        is_free = heading and heading not in (*keys, *layout.columns)
        keys.append(
            fields.get(column) or (heading if is_free else f"{heading or 'column'} {column + 1}")
        )
    return keys


def read_row(cells: dict[str, str]) -> dict[str, Any]:
    row: dict[str, Any] = dict(cells)
    for key in cells.keys() & _LISTS:
        is_json = re.match(r'\[\s*["{\]]', cells[key])
        lines = (re.sub(r"^[-•*] ", "", line.strip()) for line in cells[key].split("\n"))
        row[key] = read_json(cells[key]) if is_json else list(filter(None, lines))
    if text := cells.get("parameters"):
        row["parameters"] = _parameters(text)
    return row


def _parameters(text: str) -> Any:
    """JSON, `name: description` lines, or just the names."""
    if text.startswith(("{", "[")):
        return read_json(text)
    if re.search("[:：]", text):
        lines = text.replace("：", ": ").strip()
        pairs = [_PARAMETER_LINE.fullmatch(line.rstrip()) for line in lines.split("\n")]
        # A description may hold a colon or a #, which YAML would refuse or cut at.
        if all(pairs) and not lines.startswith("- name:"):
            return [{"name": pair[1], **read_property(pair[2])} for pair in pairs if pair]
        return next(iter(read_yaml(lines)), None)
    return {name.strip(): "string" for name in re.split("[,，、;；\n]", text) if name.strip()}
