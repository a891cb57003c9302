"""How often `manage.py explain` names the right origin for a tool call's arguments.

Usage: python benchmarks/origins.py DATA_FOLDER

The folder holds `sgd/provenance.jsonl` and `crosswoz/provenance.jsonl`: a call on each line, with
an `id` and the true `origins`. Exits with 1 if a target is missed.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"

Origins = dict[str, dict[str, str]]


class Score(NamedTuple):
    right: float
    # Of the values that nobody said, those reported as inferred.
    caught: float
    # Of the values that have a source, those reported as inferred.
    false_alarms: float

    def meets(self, target: "Score") -> bool:
        return (
            self.right >= target.right
            and self.caught >= target.caught
            and self.false_alarms <= target.false_alarms
        )


TARGETS = {"sgd": Score(0.90, 0.97, 0.06), "crosswoz": Score(0.99, 0.99, 0.01)}


def read_origins(lines: str) -> Origins:
    # Not `splitlines`, which also splits at separators that JSON allows inside a string.
    calls = (json.loads(line) for line in lines.split("\n") if line.strip())
    return {call["id"]: call["origins"] for call in calls}


def explain(path: Path) -> Origins:
    command = [sys.executable, str(MANAGE), "explain", str(path)]
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if done.returncode:
        sys.exit(f"manage.py explain failed on {path}")
    return read_origins(done.stdout)


def score(expected: Origins, found: Origins) -> Score:
    pairs = [
        (origin, found.get(call, {}).get(parameter))
        for call, origins in expected.items()
        for parameter, origin in origins.items()
    ]
    return Score(
        right=share([true == given for true, given in pairs]),
        caught=share([given == "inferred" for true, given in pairs if true == "inferred"]),
        false_alarms=share([given == "inferred" for true, given in pairs if true != "inferred"]),
    )


def share(outcomes: list[bool]) -> float:
    return sum(outcomes) / max(len(outcomes), 1)


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure the origins of arguments.")
    parser.add_argument("data_folder", type=Path)
    folder = parser.parse_args().data_folder
    paths = {name: folder / name / "provenance.jsonl" for name in TARGETS}
    if missing := [str(path) for path in paths.values() if not path.is_file()]:
        parser.error(f"not found: {', '.join(missing)}")
    headings = "".join(f"{each:>17}" for each in ("right", "guesses caught", "false alarms"))
    print(f"{'set (target)':<12}{'calls':>7}{headings}{'seconds':>9}")
    all_met = True
    for name, target in TARGETS.items():
        expected = read_origins(paths[name].read_text(encoding="utf-8"))
        started = perf_counter()
        result = score(expected, explain(paths[name]))
        seconds = perf_counter() - started
        cells = (f"{got:.1%} ({wanted:.0%})" for got, wanted in zip(result, target, strict=True))
        row = "".join(f"{cell:>17}" for cell in cells)
        verdict = "met" if result.meets(target) else "MISSED"
        print(f"{name:<12}{len(expected):>7}{row}{seconds:>9.1f}  {verdict}")
        all_met &= result.meets(target)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
