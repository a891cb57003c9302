"""Building input files, and reading them as a command would."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from openpyxl import Workbook

from skills_app.core.finding import BadInput
from skills_app.core.skill import Definition, Skill
from skills_app.formats.cases.read import inspect_cases
from skills_app.formats.files import from_uploads
from skills_app.formats.skills.read import inspect_skills
from skills_app.i18n import say_problem

AWKWARD = {
    "name": "cancel_order",
    "description": 'Cancel: orders #2 to #8 --- not "pre-orders".\n取消 🙃 {{order id}} <script>',
    "parameters": {
        "type": "object",
        "properties": {
            "code": {
                "type": "string",
                "enum": ["no", "007", "089", "0o17", "1e3", "12:30", "2026-01-02", "null", "=1+1"],
            }
        },
    },
}
_TYPES = {"order_id": "string", "kg": "number", "gift": "boolean", "link": "string"}
_PARAMETERS = {"properties": {name: {"type": kind} for name, kind in _TYPES.items()}}
SHOP = [
    Skill(name="invoice_request", title="开发票", definition=Definition(parameters=_PARAMETERS)),
    *(Skill(name=name, definition=Definition()) for name in ("order", "status", "order_status")),
]


def as_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content, ensure_ascii=False)
    return content.encode() if isinstance(content, str) else content


def write(folder: Path, files: dict) -> Path:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return buffer.getvalue()


def workbook_of(rows, adjust=lambda sheet: None):
    book, buffer = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    adjust(book.active)
    book.save(buffer)
    return buffer.getvalue()


def skill_md(front, body="Body."):
    return f"---\n{front}\n---\n\n{body}\n"


def inspect(files):
    return inspect_skills(from_uploads((n, as_bytes(c)) for n, c in files.items()), "upload")


def skills_in(files):
    found = inspect(files)
    assert said(found.refused) == ""
    return found.catalogue.by_name


def only_skill(name, content):
    [skill] = skills_in({name: content}).values()
    return skill


def table(content, name="cases.csv", **options):
    return inspect_cases(name, as_bytes(content), SHOP, **options)


def cases_in(content, name="cases.csv", **options):
    found = table(content, name, **options)
    assert said(found.refused) == ""
    return [case for _, case in found.cases]


def said(problems):
    return "\n".join(map(say_problem, problems))


def refusal(read, *arguments, **options):
    """The words shown, whether the whole file is refused or a part of it."""
    try:
        return said(read(*arguments, **options).refused)
    except BadInput as error:
        return said(error.problems)


def run(*arguments):
    """A command's standard output and standard error."""
    out, err = io.StringIO(), io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def failure(*arguments):
    with pytest.raises(CommandError) as caught:
        run(*arguments)
    assert caught.value.returncode == 2
    return str(caught.value)
