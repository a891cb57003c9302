"""A spreadsheet with a skill in each row."""

import re
from collections.abc import Iterator
from typing import Any

from skills_app.core.finding import BadInput, Finding, Place, bad_input
from skills_app.formats.documents import read_json, read_yaml
from skills_app.formats.tables import find_layout, read_tables

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")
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
_LISTS = ("use_when", "not_for", "examples", "negative_examples")


def sheet_rows(name: str, data: bytes) -> Iterator[tuple[Place, dict[str, str]]]:
    """Each row's cells that are not empty, by field or else by header."""
    tables = read_tables(name, data, _HEADERS)
    layouts = [find_layout(table.rows, _HEADERS, ("name", "description")) for table in tables]
    if not any(layouts):
        raise bad_input("sheet_without_skills")
    for table, layout in zip(tables, layouts, strict=True):
        if layout is None:
            continue
        header = table.rows[layout.header].cells
        fields = {column: field for field, column in layout.columns.items()}
        keys = [
            fields.get(at) or text.strip() or f"column {at + 1}" for at, text in enumerate(header)
        ]
        for row in table.rows[layout.header + 1 :]:
            place = Place(f"{name} ({table.sheet})" if table.sheet else name, row=row.number)
            if any(cell.strip() for cell in row.cells[len(keys) :]):
                raise BadInput(place.problem(Finding.of("row_too_wide")))
            if row.cells != header:
                cells = zip(keys, map(str.strip, row.cells), strict=False)
                yield place, {key: cell for key, cell in cells if cell}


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
        return next(iter(read_yaml(text.replace("：", ": "))), None)
    return {name.strip(): "string" for name in re.split("[,，、;；\n]", text) if name.strip()}
