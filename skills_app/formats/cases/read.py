"""A table of test messages, row by row."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from skills_app.core.case import Case
from skills_app.core.conversation import Conversation, Message
from skills_app.core.finding import BadInput, Finding, Place, Problem, at, bad_input
from skills_app.core.skill import Skill
from skills_app.core.text import storable
from skills_app.formats.cases import cells
from skills_app.formats.scalars import as_flag, as_list
from skills_app.formats.tables import Layout, Row, Table, find_layout, read_tables
from skills_app.formats.text import GUESSING, Decoder
from skills_app.wire.files import read_file
from skills_app.wire.limits import LONGEST_MESSAGE, MOST_REFUSED

HEADERS = {
    "message": "message,user message,test message,customer message,the customer says,utterance,"
    "user input,user query,query,question,input,text,prompt,user,"
    "用户消息,消息,测试消息,用户输入,用户问题,问题,用户说法,客户说,输入,语句",
    "expected_skill": "expected skill,expected skills,should go to,expected tool,expected intent,"
    "expected function,expected,skill,skill name,intent,tool,label,"
    "期望技能,预期技能,期望结果,预期结果,应该分给,期望意图,技能,技能名称,意图",
    "expected_params": "expected params,expected parameters,expected arguments,expected details,"
    "expected args,params,parameters,arguments,args,期望参数,预期参数,预期信息项,信息项,参数",
    "history": "history,earlier messages,conversation history,"
    "历史,历史消息,对话历史,上下文,上文,对话上文",
    "must_pass": "must pass,必须通过,必过",
    "kind": "kind,case type,用例类型,类型",
    "today": "today,conversation date,今天,对话日期,当天日期",
    "note": "note,notes,comment,comments,remark,remarks,备注,说明",
    "messages": "messages,whole conversation,完整对话",
    "assistants": "assistants,适用助手",
}
NEEDED = ("message", "expected_skill")
_NEEDED_WHOLE = ("messages", "expected_skill")
_ROWS_PREVIEWED = 6
_NUMERIC = (["number"], ["integer"])


@dataclass
class CaseFile:
    cases: list[tuple[Place, Case]] = field(default_factory=list)
    refused: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)


class ColumnsUnknown(BadInput):
    """Someone has to say which column is which. `rows` are the first few."""

    def __init__(self, file: str, rows: list[Row]) -> None:
        found = ", ".join(cell[:30] for cell in rows[0].cells[:12])
        super().__init__(Problem(file=file, finding=Finding.of("columns_unknown", found=found)))
        self.rows = rows[:_ROWS_PREVIEWED]


def read_case_file(
    path: Path, skills: Iterable[Skill], named: Mapping[str, str] = {}, decoder: Decoder = GUESSING
) -> tuple[list[Case], list[Problem]]:
    """Every row in order, with any notes, or `BadInput` with every row that is refused."""
    found = inspect_cases(str(path), read_file(path), skills, named=named, decoder=decoder)
    if found.refused:
        raise BadInput(*found.refused)
    return [case for _, case in found.cases], found.notes


def inspect_cases(
    name: str,
    data: bytes,
    skills: Iterable[Skill],
    *,
    named: Mapping[str, str] = {},
    chosen: Layout | None = None,
    decoder: Decoder = GUESSING,
) -> CaseFile:
    """Reads a table of cases, with what it refuses.

    Unknown headers are `named`, by field, or else the columns are `chosen` by position.
    """
    # The named ones come first, so that no other field takes their columns.
    headers = {key: header.replace(",", " ") for key, header in named.items()}
    headers |= {key: known for key, known in HEADERS.items() if key not in named}
    with at(name):
        tables = [table for table in read_tables(name, data, headers, decoder) if table.rows]
        if not tables:
            raise bad_input("table_empty")
        layouts = (
            [chosen, *[None] * (len(tables) - 1)]
            if chosen
            else [
                find_layout(t.rows, headers, NEEDED) or find_layout(t.rows, headers, _NEEDED_WHOLE)
                for t in tables
            ]
        )
        for key, header in named.items():
            if not any(find_layout(table.rows, headers, (key,)) for table in tables):
                raise bad_input("column_missing", name=header)
    if not any(layouts):
        raise ColumnsUnknown(name, tables[0].rows)
    reader, found = RowReader(skills), CaseFile()
    for table, layout in zip(tables, layouts, strict=True):
        file = f"{name} ({table.sheet})" if table.sheet else name
        if layout:
            _read_table(table, layout, file, reader, found)
        else:
            found.notes.append(Problem(file=file, finding=Finding.of("sheet_skipped")))
    if not found.cases and not found.refused:
        raise BadInput(Problem(file=name, finding=Finding.of("table_empty")))
    return found


def _read_table(
    table: Table, layout: Layout, file: str, reader: "RowReader", found: CaseFile
) -> None:
    header = table.rows[layout.header].cells if layout.header >= 0 else []
    rows = table.rows[layout.header + 1 :]
    if header and (unused := list(_unused(header, rows, layout))):
        finding = Finding.of("columns_skipped", names=", ".join(unused))
        found.notes.append(Problem(file=file, finding=finding))
    for row in rows:
        # Joining files, or printing pages, repeats the header.
        if row.cells == header:
            continue
        place = Place(file, row=row.number)
        if len(found.refused) >= MOST_REFUSED:
            found.refused.append(place.problem(Finding.of("too_many_refused", most=MOST_REFUSED)))
            return
        try:
            table.check(row, header, layout.columns.values())
            case = reader.read({key: row.cell(layout.columns.get(key)) for key in HEADERS})
        except BadInput as error:
            found.refused += [place.problem(each.finding) for each in error.problems]
        else:
            found.cases.append((place, case))
            found.notes += map(place.problem, reader.doubts(case))


def _unused(header: list[str], rows: list[Row], layout: Layout) -> Iterator[str]:
    """By heading, or by number for a column that has cells but no heading."""
    headings = Row(0, header)
    for column in range(max(len(row.cells) for row in (headings, *rows))):
        if column not in layout.columns.values():
            if heading := headings.cell(column).strip():
                yield heading
            elif any(row.cell(column).strip() for row in rows):
                yield f"#{column + 1}"


def _messages(texts: dict[str, str]) -> tuple[Message, ...]:
    """From `messages`, or else from `history` and `message`."""
    message, history = storable(texts["message"]).strip(), cells.read_history(texts["history"])
    whole = Conversation(
        messages=cells.read_messages(texts["messages"])
        or (*history, Message(role="user", content=message))
    )
    latest = whole.latest.strip()
    if not latest:
        raise bad_input("message_empty")
    if len(latest) > LONGEST_MESSAGE:
        raise bad_input("message_too_long", most=LONGEST_MESSAGE)
    # A download repeats the message beside the whole conversation, for people to read.
    if message not in ("", latest) or history not in ((), whole.history):
        raise bad_input("messages_differ")
    return whole.messages


class RowReader:
    def __init__(self, skills: Iterable[Skill]) -> None:
        by_name = {skill.name: skill for skill in skills}
        self._properties = {name: s.definition.properties for name, s in by_name.items()}
        self._names = cells.SkillNames({name: s.title for name, s in by_name.items()})

    def read(self, texts: dict[str, str]) -> Case:
        messages = _messages(texts)
        skills, ask_back, wants_all = cells.read_label(texts["expected_skill"], self._names)
        usual = "multi-intent" if wants_all else "typical" if skills or ask_back else "negative"
        schemas = (self._properties[name] for name in skills)
        return Case(
            conversation=Conversation(messages=messages, today=cells.read_date(texts["today"])),
            skills=skills,
            ask_back=ask_back,
            params=cells.read_params(texts["expected_params"], schemas),
            kind=cells.read_kind(texts["kind"]) or usual,
            must_pass=as_flag(texts["must_pass"], "must_pass"),
            note=texts["note"].strip(),
            assistants=cells.read_assistants(texts["assistants"]),
        )

    def doubts(self, case: Case) -> Iterator[Finding]:
        """Expected parameters that no call could match. A draft may yet add them."""
        if not case.params:
            return
        known = {name: spec for s in case.skills for name, spec in self._properties[s].items()}
        for name, value in case.params.items() if known else ():
            if name not in known:
                yield Finding.of("param_unknown", name=name[:100], known=", ".join(known)[:200])
            elif isinstance(value, str) and as_list(known[name].get("type")) in _NUMERIC:
                yield Finding.of("param_not_number", name=name, value=value[:50])
