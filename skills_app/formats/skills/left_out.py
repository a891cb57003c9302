"""What an import leaves out: secret files, and those that a .gitignore excludes."""

import posixpath
import re
from base64 import b64decode, b64encode
from collections.abc import Collection
from dataclasses import replace

from skills_app.core.finding import Finding, Problem
from skills_app.core.lint.credentials import (
    STAND_IN,
    has_secret_name,
    searchable,
    secret_line,
    secrets_in,
    without_secrets,
)
from skills_app.core.lint.secrets import line_in, shown_path
from skills_app.core.skill import Attachment
from skills_app.formats.files import Files
from skills_app.formats.gitignore import Ignored
from skills_app.formats.skills.entry import Entry

_IGNORED_NAMED = 50
# ASCII is written alike in every encoding but UTF-16, whose two kinds differ only by a shift.
_BASE64 = {
    "ascii": re.compile(rb"([A-Za-z0-9+/=]{4,})"),
    "utf-16-le": re.compile(rb"((?:[A-Za-z0-9+/=]\x00){4,}+)"),
}


def without_ignored(files: Files) -> tuple[Files, list[Problem]]:
    causes = _causes(files)
    notes = [
        Problem(finding=Finding.of("secret_name_left_out", path=path))
        for path, cause in causes.items()
        if cause == path and has_secret_name(path) and not path.endswith("/")
    ]
    named = {note.finding.args["path"] for note in notes}
    if rest := [cause for cause in dict.fromkeys(causes.values()) if cause not in named]:
        names = ", ".join(rest[:_IGNORED_NAMED]) + ("…" if len(rest) > _IGNORED_NAMED else "")
        notes.append(Problem(finding=Finding.of("files_ignored", names=names)))
    paths = [path for path in files.paths if path not in causes]
    return replace(files, paths=paths, read=lambda p: None if p in causes else files.read(p)), notes


def without_secret_files(entry: Entry) -> tuple[Entry, dict[Attachment, int]]:
    """The entry without the attachments that hold secrets.

    With the attachments that were taken out, and the line that gave each away.
    """
    definition = entry.skill.definition
    lines = {each: line for each in definition.attachments if (line := line_in(each)) is not None}
    if not lines:
        return entry, {}
    kept = definition.replace(
        attachments=tuple(a for a in definition.attachments if a not in lines)
    )
    return entry._replace(skill=entry.skill.replace(definition=kept)), lines


def left_out_note(attachment: Attachment, line: int) -> Finding:
    if line:
        return Finding.of("secret_left_out", path=shown_path(attachment), line=line)
    return Finding.of("secret_name_left_out", path=shown_path(attachment))


def without_quoted_secrets(problem: Problem) -> Problem:
    """An error may quote the text that it is about."""
    args = {
        name: without_secrets(each) if isinstance(each, str) else each
        for name, each in problem.finding.args.items()
    }
    return problem.replace(finding=problem.finding.replace(args=args))


def fit_to_store(
    files: Files, sources: Collection[str], left_out: dict[Attachment, int], imported: str
) -> dict[str, bytes]:
    """Files that read as these do, and give the same notes, without what is left out.

    `sources` are those that skills were read from, and `imported` is all that was read, as text.
    """
    ignored, stored = _causes(files), {}
    stand_ins = {each.base64: b64encode(_stand_in(n)).decode() for each, n in left_out.items()}
    for path in files.paths:
        data = files.read(path) or b""
        if path in ignored and posixpath.basename(path) != ".gitignore":
            data = b""
        elif path in sources:
            data = _without_strays(_with_stand_ins(data, stand_ins), imported)
        elif (line := secret_line(path, data)) is not None:
            data = _stand_in(line)
        stored[path] = data
    return stored


def is_stand_in(attachment: Attachment) -> bool:
    return b64decode(attachment.base64).lstrip(b"\n") == STAND_IN.encode()


def _causes(files: Files) -> dict[str, str]:
    """Only a .gitignore among the files counts, so a file that was named alone is always read."""
    given = set(files.paths)
    ignored = Ignored(lambda path: files.read(path) if path in given else None)
    return {path: cause for path in files.paths if (cause := ignored.cause(path))}


def _stand_in(line: int) -> bytes:
    return ("\n" * (line - 1) + STAND_IN).encode()


def _with_stand_ins(data: bytes, stand_ins: dict[str, str]) -> bytes:
    """For attachments that are written inside a file."""
    for encoding, run in _BASE64.items() if stand_ins else ():
        swaps = {old.encode(encoding): new.encode(encoding) for old, new in stand_ins.items()}
        data = b"".join(swaps.get(piece, piece) for piece in run.split(data))
    return data


def _without_strays(data: bytes, imported: str) -> bytes:
    """Blanks the secrets that no skill takes in, such as one in a comment."""
    for value in set(secrets_in(searchable(data))):
        for line in re.split(r"(?:\s|\\[nr])+", value):
            for encoding in _BASE64 if len(line) > 5 and line not in imported else ():
                data = data.replace(line.encode(encoding, "replace"), "withheld".encode(encoding))
    return data
