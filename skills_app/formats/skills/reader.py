"""Going through a set of files for skills, with the files that they refer to."""

import posixpath
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import Any

from skills_app.core.finding import BadInput, Finding, Place, Problem, at, bad_input
from skills_app.core.lint.credentials import has_secret_name
from skills_app.formats.files import Files, is_inside
from skills_app.formats.scalars import as_list, as_text
from skills_app.formats.skills import sheet
from skills_app.formats.skills.entry import Entry, read_entry
from skills_app.formats.skills.folders import (
    is_main,
    may_be_loose_skills,
    may_hold_skills,
    sort_files,
)
from skills_app.formats.skills.found import SkillFiles
from skills_app.formats.skills.listing import addressee_in, is_built_in_tool, read_listing
from skills_app.formats.skills.names import machine_name
from skills_app.formats.skills.openapi import Operation
from skills_app.formats.skills.release import APPROVAL, SKILL_FILES
from skills_app.formats.skills.skill_md import read_skill_md
from skills_app.formats.skills.training import is_conversation, tools_offered
from skills_app.formats.text import unfenced
from skills_app.wire.documents import read_documents, read_json_lines
from skills_app.wire.limits import MOST_SKILLS, MOST_UNPACKED


class Reader:
    def __init__(self, files: Files) -> None:
        self.files, self.found = files, SkillFiles()
        self._text = files.decoder.text
        self._paths = set(files.paths)
        self._names: dict[str, tuple[Place, Entry]] = {}
        self._used: set[str] = set()
        self._bytes_read = 0

    def read_all(self) -> None:
        mains, others = sort_files(self.files)
        for path, beside in mains.items():
            self._read_file(path, beside)
        is_alone = len(self.files.paths) == 1
        for path in others:
            if is_alone or may_hold_skills(self.files, path):
                self._read_file(path, [])
        if not self.found.entries and not self.found.refused and not is_alone:
            for path in others:
                if may_be_loose_skills(self.files, path):
                    self._read_file(path, [])
        self._note_skipped([path for path in others if path != APPROVAL and path not in self._used])

    def _read_file(self, path: str, beside: list[str]) -> None:
        self.found.sources.add(path)
        with self._refusing(Place(path)):
            data, lower = self._bytes(path) or b"", path.lower()
            if lower.endswith(sheet.SUFFIXES):
                self._read_sheet(path, data)
            elif lower.endswith(".md"):
                folder = posixpath.basename(posixpath.dirname(path)) or self.files.folder
                called = folder if is_main(path) else PurePosixPath(path).stem
                document, notes = read_skill_md(unfenced(self._text(path, data)), called)
                self._read_document(document, path, beside)
                self.found.notes += map(Place(path).problem, notes)
            else:
                for document in _documents(unfenced(self._text(path, data)), path):
                    self._read_document(document, path, beside)

    def _read_sheet(self, path: str, data: bytes) -> None:
        rows = list(sheet.sheet_rows(path, data, self.files.decoder))
        self._check_room(len(rows))
        for place, cells in rows:
            if cells is None:
                self._note(place, Finding.of("sheet_skipped"))
                continue
            with self._refusing(place):
                self._add(place, read_entry(sheet.read_row(cells)))

    def _check_room(self, count: int) -> None:
        if len(self.found.entries) + len(self.found.refused) + count > MOST_SKILLS:
            raise bad_input("too_many_skills", most=MOST_SKILLS)

    def _read_document(self, document: Any, path: str, beside: list[str]) -> None:
        entries, is_ours, router, notes = read_listing(document, is_main=is_main(path))
        self.found.router = router or self.found.router
        self.found.addressee = addressee_in(document) or self.found.addressee
        self.found.notes += map(Place(path).problem, notes)
        if not entries and not is_ours:
            self._used.discard(path)
        self._check_room(len(entries))
        for number, written in enumerate(entries, 1):
            line = getattr(written, "line", None)
            place = Place(path if line or len(entries) == 1 else f"{path} (#{number})", line)
            if isinstance(written, dict) and is_built_in_tool(written):
                self._note(place, Finding.of("tool_built_in", kind=str(written["type"])))
                continue
            with self._refusing(place, _name_in(written)):
                if isinstance(written, Operation) and written.error:
                    raise written.error
                if isinstance(written, dict):
                    written = self._with_files(dict(written), path, beside, is_ours)
                self._add(place, read_entry(written, is_ours=is_ours))

    def _with_files(
        self, written: dict[str, Any], path: str, beside: list[str], is_ours: bool
    ) -> dict[str, Any]:
        """Reads in what the entry refers to, and attaches the files beside it."""
        folder, attached = posixpath.dirname(path), list(beside)
        if "description_ref" in written:
            reference = as_text(written.pop("description_ref"), "description_ref")
            source = _resolve(folder, reference)
            if has_secret_name(source):
                raise bad_input("secret_referred_to", path=reference)
            if (data := self._bytes(source)) is None:
                raise bad_input("reference_missing", path=reference)
            self.found.sources.add(source)
            if written.get("description"):
                written["short_description"] = written["description"]
            written["description"] = self._text(source, data).replace("\r\n", "\n")
        prompt = posixpath.join(folder, "prompt.md")
        takes_prompt = posixpath.basename(path).lower() in SKILL_FILES[1:] and not is_ours
        if takes_prompt and "instructions" not in written and (data := self._bytes(prompt)):
            written["instructions"] = self._text(prompt, data).replace("\r\n", "\n").strip("\n")
            attached = [each for each in attached if each != prompt]
            self.found.sources.add(prompt)
        code = posixpath.normpath(posixpath.join(folder, str(written.get("implementation"))))
        if code in self._paths and code.startswith(posixpath.join(folder, "")):
            attached.append(code)
        if attached:
            written["attachments"] = [
                *as_list(written.get("attachments")),
                *self._attachments(attached, folder),
            ]
        return written

    def _attachments(self, paths: Iterable[str], folder: str) -> Iterator[dict[str, str]]:
        for path in paths:
            encoded = b64encode(self._bytes(path) or b"").decode()
            yield {"path": path.removeprefix(f"{folder}/"), "base64": encoded}

    def _add(self, place: Place, entry: Entry) -> None:
        skill = entry.skill
        if earlier := self._names.get(skill.name.lower()):
            first, other = earlier
            if other == entry and first.file.partition(" (")[0] != place.file.partition(" (")[0]:
                self._note(place, Finding.of("skill_copy", name=skill.name, file=first.file))
                return
            if other.skill.name == skill.name and other.skill.label == skill.label:
                where = ":".join(str(part) for part in first if part)
                raise bad_input("name_twice", name=skill.name, place=where)
            raise bad_input(
                "name_clash", name=skill.label, other=other.skill.label, machine=skill.name
            )
        self._names[skill.name.lower()] = place, entry
        self.found.entries.append((place, entry))
        self.found.notes += map(place.problem, entry.notes)
        if not entry.enabled:
            self._note(place, Finding.of("skill_switched_off", name=skill.name))

    def _bytes(self, path: str) -> bytes | None:
        """Counted, because many entries could each refer to one large file."""
        data = self.files.read(path)
        self._used.add(path)
        self._bytes_read += len(data or b"")
        if self._bytes_read > MOST_UNPACKED:
            raise bad_input("references_too_big")
        return data

    def _note_skipped(self, skipped: list[str]) -> None:
        for path in filter(has_secret_name, skipped):
            self._note(Place(""), Finding.of("secret_name_left_out", path=path))
        paths = [path for path in skipped if not has_secret_name(path)]
        if paths and self.found.entries:
            names = ", ".join(paths[:10]) + ("…" if len(paths) > 10 else "")
            self.found.notes.append(Problem(finding=Finding.of("files_skipped", names=names)))

    def _note(self, place: Place, finding: Finding) -> None:
        self.found.notes.append(place.problem(finding))

    @contextmanager
    def _refusing(self, place: Place, name: str | None = None) -> Iterator[None]:
        try:
            with at(place.file, line=place.line, row=place.row):
                yield
        except BadInput as error:
            self.found.refused += error.problems
            self.found.unread.add(name)


def _documents(text: str, path: str) -> list[Any]:
    """With the tools of all conversations gathered in one."""
    numbered: list[tuple[int | None, Any]]
    if path.lower().endswith((".jsonl", ".ndjson")):
        numbered = [*read_json_lines(text, mend=False)]
    else:
        documents = read_documents(text, path)
        listed = as_list(documents[0]) if len(documents) == 1 else documents
        if not any(map(is_conversation, listed)):
            return documents
        numbered = [(None, each) for each in listed]
    tools = list(tools_offered(each for each in numbered if is_conversation(each[1])))
    return [each for _, each in numbered if not is_conversation(each)] + [tools] * bool(tools)


def _name_in(written: Any) -> str | None:
    if isinstance(written, dict) and isinstance(written.get("function"), dict):
        written = written["function"]
    name = written.get("name") if isinstance(written, dict) else None
    return machine_name(name.strip()).lower() if isinstance(name, str) else None


def _resolve(folder: str, reference: str) -> str:
    path = posixpath.normpath(posixpath.join(folder, reference.replace("\\", "/")))
    if "://" in reference or not is_inside(path):
        raise bad_input("file_outside", path=reference)
    return path
