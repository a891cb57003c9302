"""Accuracy before and after tuning, on cases that were not used to tune.

Usage: python benchmarks/tuning.py DATA_FOLDER [--set NAME] [--splits N]

The folder holds `NAME/skills.yaml` and `NAME/cases.csv`. This calls the function behind the tuning
page, with the built-in router and the default settings. The first split is the page's own. Exits
with 1 if tuning lowers the accuracy on it.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from skills_app.analysis.evaluation.result import Rate
from skills_app.analysis.kept_aside import SEED
from skills_app.analysis.tuning.settings import SettingsSuggestion, suggest
from skills_app.core.catalogue import Catalogue
from skills_app.core.routing.router import Router
from skills_app.formats.cases.read import read_case_file
from skills_app.formats.skills.read import read_skills
from skills_app.providers.embedders import open_embedder


def moved(before: Rate, after: Rate) -> str:
    if before.share is None or after.share is None:
        return "-"
    return (
        f"{before.share:.1%} -> {after.share:.1%} ({before.count} -> {after.count} of {after.of})"
    )


def report(number: int, found: SettingsSuggestion, seconds: float) -> None:
    summary, was = found.summary, dict(found.basis.router)
    edits = ", ".join(f"{name} {was[name]} -> {value}" for name, value in found.edits.items())
    lines = {
        "settings": edits or "unchanged",
        "right": moved(summary.a.hit, summary.b.hit),
        "  in scope": moved(*found.served),
        "  out of scope": moved(*found.declined),
        "wrong skill": moved(summary.a.misuse, summary.b.misuse),
        "shortlisted": moved(summary.a.shortlisted, summary.b.shortlisted),
        "fixed, broken": f"{summary.fixed}, {summary.broken} (p = {summary.p_value:.3f})",
    }
    print(f"Split {number}: chosen on {found.chosen_on}, tried on {summary.cases}, {seconds:.0f} s")
    for label, text in lines.items():
        print(f"  {label:<16}{text}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure what tuning gains without a chat model.")
    parser.add_argument("data_folder", type=Path)
    parser.add_argument("--set", default="clinc150")
    parser.add_argument("--splits", type=int, default=1, help="Repeat with further seeds.")
    options = parser.parse_args()
    folder = options.data_folder / options.set
    if not folder.is_dir():
        parser.error(f"not found: {folder}")
    catalogue = read_skills(folder / "skills.yaml").catalogue
    cases, _notes = read_case_file(folder / "cases.csv", catalogue.skills, {})
    summaries = []
    with TemporaryDirectory() as cache:
        embedder = open_embedder(catalogue.router.embedder, cache_folder=Path(cache))

        def open_routers(*catalogues: Catalogue) -> list[Router]:
            return [Router(each, embedder) for each in catalogues]

        for number in range(1, max(options.splits, 1) + 1):
            seed = SEED if number == 1 else str(number)
            started = perf_counter()
            found = suggest(catalogue, cases, open_routers, lambda done, total: None, seed=seed)
            report(number, found, perf_counter() - started)
            summaries.append(found.summary)
    return 1 if summaries[0].broken > summaries[0].fixed else 0


if __name__ == "__main__":
    sys.exit(main())
