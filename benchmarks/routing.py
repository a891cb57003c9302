"""How often the built-in router, run by `manage.py evaluate`, finds the right skill.

Usage: python benchmarks/routing.py DATA_FOLDER [--set NAME]...

The folder holds `NAME/skills.yaml` and `NAME/cases.csv` for each set. Exits with 1 if a target is
missed, or if the English encoder lowers a Chinese result.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"


class Target(NamedTuple):
    first: float = 0
    best_five: float = 0
    is_chinese: bool = False


class Score(NamedTuple):
    # Of the cases that expect a skill: it had the best score, it was shortlisted, it was chosen.
    first: float
    best_five: float
    chosen: float
    # Of the cases that expect none, those that got none.
    refused: float | None
    cases: int
    seconds: float


TARGETS = {
    "toole": Target(0.70, 0.90),
    "clinc150": Target(0.90, 0.99),
    "sgd": Target(),
    "xsid-zh": Target(0.85, is_chinese=True),
    "crosswoz": Target(0.96, is_chinese=True),
}


def evaluate(folder: Path, *options: str) -> list[dict[str, Any]]:
    """With empty caches, and away from any real console's data."""
    files = [str(folder / "skills.yaml"), "--cases", str(folder / "cases.csv")]
    command = [sys.executable, str(MANAGE), "evaluate", *files, "--json", *options]
    with TemporaryDirectory() as home:
        environment = os.environ | {"SKILL_CONSOLE_HOME": home, "DATABASE_URL": ""}
        done = subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=False)
    if done.returncode:
        sys.exit(f"manage.py evaluate failed on {folder}")
    return json.loads(done.stdout)["results"]


def measure(folder: Path, *options: str) -> Score:
    started = perf_counter()
    results = evaluate(folder, *options)
    in_scope = [each for each in results if each["expected"] != "none"]
    refusals = [each["skill"] == "none" for each in results if each["expected"] == "none"]
    return Score(
        first=share([each["expected"] in each["shortlist"][:1] for each in in_scope]),
        best_five=share([each["expected"] in each["shortlist"][:5] for each in in_scope]),
        chosen=share([each["expected"] == each["skill"] for each in in_scope]),
        refused=share(refusals) if refusals else None,
        cases=len(results),
        seconds=perf_counter() - started,
    )


def share(outcomes: list[bool]) -> float:
    return sum(outcomes) / max(len(outcomes), 1)


def print_row(name: str, score: Score, target: Target, verdict: str) -> None:
    def cell(got: float | None, wanted: float = 0) -> str:
        shown = "-" if got is None else f"{got:.2%}"
        return f"{shown} ({wanted:.0%})" if wanted else shown

    cells = [cell(score.first, target.first), cell(score.best_five, target.best_five)]
    row = "".join(f"{each:>15}" for each in (*cells, cell(score.chosen), cell(score.refused)))
    print(f"{name:<14}{score.cases:>6}{row}{score.seconds:>9.1f}  {verdict}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure routing without a chat model.")
    parser.add_argument("data_folder", type=Path)
    parser.add_argument("--set", action="append", choices=TARGETS, help="Default: all.")
    options = parser.parse_args()
    folders = {name: options.data_folder / name for name in options.set or TARGETS}
    if missing := [str(folder) for folder in folders.values() if not folder.is_dir()]:
        parser.error(f"not found: {', '.join(missing)}")
    headings = "".join(f"{each:>15}" for each in ("first", "best five", "chosen", "refused"))
    print(f"{'set (target)':<14}{'cases':>6}{headings}{'seconds':>9}")
    all_met = True
    for name, folder in folders.items():
        target, score = TARGETS[name], measure(folder)
        is_met = score.first >= target.first and score.best_five >= target.best_five
        print_row(name, score, target, ("met" if is_met else "MISSED") if target.first else "")
        all_met &= is_met
        if target.is_chinese:
            plain = measure(folder, "--embedder", "none")
            is_lowered = score.first < plain.first
            print_row("  no encoder", plain, Target(), "THE ENCODER LOWERS IT" * is_lowered)
            all_met &= not is_lowered
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
