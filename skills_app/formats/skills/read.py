"""Reading the skills in a file, a folder or a zip."""

from pathlib import Path

from skills_app.core.finding import BadInput, Finding, Problem
from skills_app.formats.cases.folders import split_cases
from skills_app.formats.files import Files, from_disk, is_zip
from skills_app.formats.skills.found import SkillFiles
from skills_app.formats.skills.left_out import (
    left_out_note,
    without_ignored,
    without_quoted_secrets,
    without_secret_files,
)
from skills_app.formats.skills.reader import Reader
from skills_app.formats.text import GUESSING, Decoder


def read_skills(path: Path, decoder: Decoder = GUESSING) -> SkillFiles:
    """Everything, or `BadInput` with everything that is refused."""
    found = inspect_path(path, decoder)
    if found.refused:
        raise BadInput(*found.refused)
    return found


def inspect_path(path: Path, decoder: Decoder = GUESSING) -> SkillFiles:
    return inspect_with_cases(path, decoder)[0]


def inspect_with_cases(
    path: Path, decoder: Decoder = GUESSING
) -> tuple[SkillFiles, tuple[str, bytes] | None]:
    """With the name and the bytes of the table of test messages that a folder may have."""
    files, table = split_cases(from_disk(path).decoded_by(decoder))
    found = inspect_import(files, str(path))
    # A command's user knows a file by the path that they typed.
    base = path if path.is_dir() or is_zip(path.name) else path.parent
    for problems in (found.refused, found.notes):
        problems[:] = [
            p.replace(file=str(base / p.file)) if p.file not in ("", str(path)) else p
            for p in problems
        ]
    return found, table and (str(base / table[0]), table[1])


def inspect_import(files: Files, label: str) -> SkillFiles:
    """Reads the skills to import.

    Without secret files and those that a .gitignore excludes, which the notes name.
    """
    kept, notes = without_ignored(files)
    found = inspect_skills(kept, label)
    for index, (place, entry) in enumerate(found.entries):
        screened, lines = without_secret_files(entry)
        found.entries[index] = place, screened
        found.left_out |= lines
        notes += (place.problem(left_out_note(*each)) for each in lines.items())
    if not found.entries:
        # What was left out may be why there is nothing.
        found.refused, notes = [*found.refused, *notes], []
    # First, since only so many notes are shown.
    found.notes = list(map(without_quoted_secrets, [*notes, *found.notes]))
    found.refused = list(map(without_quoted_secrets, found.refused))
    return found


def inspect_skills(files: Files, label: str) -> SkillFiles:
    """Reads the skills in these files.

    Exactly as they are written. `label` names the whole, for a problem in no one file.
    """
    reader = Reader(files)
    reader.read_all()
    found = reader.found
    if not found.entries and not found.refused:
        found.refused.append(Problem(file=label, finding=Finding.of("no_skills")))
    return found
