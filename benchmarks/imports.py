"""How long large imports take, and how soon files that would exhaust a machine are refused.

Usage: python benchmarks/imports.py [--only TEXT]

Each figure is one run of `manage.py import_skills` on a generated file, start-up included. Exits
with 1 if a large file is refused or a harmful one is not. Needs Linux, for the memory figures.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import yaml
from openpyxl import Workbook

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"
MEGABYTE = 1024 * 1024
SKILLS = 5_000
CASES = 100_000
SENTENCE = "Finds a parcel that is late, lost or held at customs. 查询包裹。"


def skills(characters: int) -> Iterator[dict[str, Any]]:
    for number in range(SKILLS):
        properties = {
            f"detail_{each}": {"type": "string", "description": f"Detail {each} of {number}"}
            for each in range(4)
        }
        yield {
            "name": f"skill_{number}",
            "description": f"{SENTENCE} {number}",
            "parameters": {"type": "object", "properties": properties, "required": ["detail_0"]},
            "examples": [{"user": f"Where is parcel {number}-{each}?"} for each in range(3)],
            "instructions": SENTENCE * (characters // len(SENTENCE)),
        }


def cases() -> Iterator[list[str]]:
    yield ["message", "expected_skill", "expected_params"]
    for number in range(CASES):
        yield [f"Where is 包裹 {number}?", f"skill_{number % SKILLS}", f"detail_0={number:07}"]


def write_yaml(path: Path, characters: int = 0) -> None:
    document = {"skills": list(skills(characters))}
    path.write_text(yaml.dump(document, Dumper=yaml.CSafeDumper, allow_unicode=True), "utf-8")


def write_large_yaml(path: Path) -> None:
    write_yaml(path, 8_600)


def write_skill_zip(path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for skill in skills(2_000):
            front = f"name: {skill['name']}\ndescription: {skill['description']}"
            text = f"---\n{front}\n---\n{skill['instructions']}\n"
            archive.writestr(f"{skill['name']}/SKILL.md", text)


def write_csv(path: Path) -> None:
    path.write_text("".join(",".join(row) + "\n" for row in cases()), "utf-8")


def write_xlsx(path: Path) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in cases():
        sheet.append(row)
    book.save(path)


def write_alias_bomb(path: Path) -> None:
    levels = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30))
    path.write_text("\n".join(["a0: &a0 [laugh]", *levels]))


def write_nesting(path: Path) -> None:
    path.write_text("skills: " * (path.suffix == ".yaml") + "[" * 1_000_000 + "]" * 1_000_000)


def write_long_list(path: Path) -> None:
    path.write_text("skills:\n" + "- a\n" * 15_000_000)


def write_short_lists(path: Path) -> None:
    path.write_text("skills:\n" + f"- [{'a, ' * 1_000}]\n" * 15_000)


def write_zip_bomb(path: Path) -> None:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("SKILL.md", "w") as member,
    ):
        for _ in range(1024):
            member.write(bytes(MEGABYTE))


def write_lying_zip(path: Path) -> None:
    write_zip_bomb(path)
    size = (1024 * MEGABYTE).to_bytes(4, "little")
    data = path.read_bytes()
    at = data.rindex(b"PK\x01\x02")
    path.write_bytes(data[:at] + data[at:].replace(size, (100).to_bytes(4, "little")))


def write_wide_workbook(path: Path) -> None:
    book = Workbook()
    for row in range(1, 20_000):
        book.worksheets[0].cell(row, 16_384, "x")
    book.save(path)


def write_too_many_skills(path: Path) -> None:
    path.write_text(json.dumps([{"name": f"s{n}", "description": "d"} for n in range(500_000)]))


def write_too_many_rows(path: Path) -> None:
    path.write_text("message,expected_skill\n" + "hello,none\n" * 5_000_000)


def write_too_large(path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(1024 * MEGABYTE)


class Trial(NamedTuple):
    label: str
    file: str
    write: Callable[[Path], None]
    is_refused: bool = False
    # Trials with the same console run one after another in it.
    console: str = "refusals"


TRIALS = [
    Trial("5,000 skills", "skills.yaml", write_yaml, console="a"),
    Trial("100,000 cases", "cases.csv", write_csv, console="a"),
    Trial("The same cases again", "cases.xlsx", write_xlsx, console="a"),
    Trial("5,000 skills in 50 MB", "large.yaml", write_large_yaml, console="b"),
    Trial("5,000 SKILL.md folders", "skills.zip", write_skill_zip, console="c"),
    Trial("Aliases for 9^29 values", "aliases.yaml", write_alias_bomb, True),
    Trial("A million levels", "deep.yaml", write_nesting, True),
    Trial("A million levels", "deep.json", write_nesting, True),
    Trial("15 million values in one list", "long.yaml", write_long_list, True),
    Trial("The same in 15,000 lists", "lists.yaml", write_short_lists, True),
    Trial("Unpacks to 1 GB", "bomb.zip", write_zip_bomb, True),
    Trial("The same, declaring 100 bytes", "lying.zip", write_lying_zip, True),
    Trial("Spans 328 million cells", "cases-wide.xlsx", write_wide_workbook, True),
    Trial("500,000 skills", "many.json", write_too_many_skills, True),
    Trial("5 million rows", "cases-many.csv", write_too_many_rows, True),
    Trial("1 GB", "huge.yaml", write_too_large, True),
]


class Outcome(NamedTuple):
    status: int
    seconds: float
    # Leaves out the time spent waiting for a core on a busy machine.
    cpu_seconds: float
    peak_megabytes: int
    last_line: str


def run(home: Path, *arguments: str | Path) -> Outcome:
    environment = {k: v for k, v in os.environ.items() if k != "DATABASE_URL"}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        started = perf_counter()
        process = subprocess.Popen(
            [sys.executable, MANAGE, *arguments],
            env=environment | {"SKILL_CONSOLE_HOME": str(home)},
            stdout=output,
            stderr=output,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = perf_counter() - started
        output.seek(0)
        said = output.read().strip().rpartition("\n")[2]
    cpu = usage.ru_utime + usage.ru_stime
    return Outcome(os.waitstatus_to_exitcode(status), seconds, cpu, usage.ru_maxrss // 1024, said)


def measure(trial: Trial, folder: Path) -> bool:
    path, home = folder / trial.file, folder / trial.console
    # In a process of its own, since a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(trial.write, path).result()
    if not home.exists():
        # Any command makes the tables, which is not what is measured.
        run(home, "export_release")
    given = ["--cases", path] if trial.file.startswith("cases") else [path, "--embedder", "none"]
    status, seconds, cpu, memory, said = run(home, "import_skills", *given)
    size = path.stat().st_size / MEGABYTE
    print(
        f"{trial.label:30} {trial.file:16} {size:7.1f} MB {seconds:6.1f} s {cpu:6.1f} s CPU "
        f"{memory:5} MB peak  {said.rpartition(trial.file)[2].lstrip(':, ')[:70]}",
        flush=True,
    )
    return status == (2 if trial.is_refused else 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="Runs the trials whose file name holds this.")
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as folder:
        passed = [measure(trial, Path(folder)) for trial in TRIALS if only in trial.file]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
