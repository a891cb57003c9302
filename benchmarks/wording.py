"""What suggested wording gains on a catalogue's worst skills, on cases that it never saw.

Usage: python benchmarks/wording.py DATA_FOLDER [--set NAME] [--skills N] [--show]

The folder holds `NAME/skills.yaml` and `NAME/cases.csv`. The worst skills are found, and their
wording is chosen, on the choosing part alone. Every suggestion is accepted, one after another, and
only then is the kept-aside part routed. Exits with 1 if the target is missed.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from skills_app.analysis.evaluation.comparison import compare, evaluate
from skills_app.analysis.evaluation.result import CaseResult
from skills_app.analysis.evaluation.summary import mcnemar
from skills_app.analysis.kept_aside import split_cases
from skills_app.analysis.suggestions.suggest import choose_wording
from skills_app.analysis.suggestions.tryout import Bench, count, reworded
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue
from skills_app.core.routing.protocols import Embedder
from skills_app.core.routing.router import Router
from skills_app.formats.cases.read import read_case_file
from skills_app.formats.skills.read import read_skills
from skills_app.providers.embedders import open_embedder

TARGET_POINTS = 10


def worst_skills(router: Router, cases: Sequence[Case], most: int) -> list[str]:
    """One pass and one failure are added to each, so that a single case ranks no skill last."""
    total, right = Counter[str](), Counter[str]()
    for at, arm in evaluate(router, cases):
        total.update(cases[at].skills)
        right.update(cases[at].skills if arm.passed else ())
    return sorted(total, key=lambda name: ((right[name] + 1) / (total[name] + 2), name))[:most]


def reword(
    catalogue: Catalogue,
    names: Sequence[str],
    cases: Sequence[Case],
    embedder: Embedder | None,
    show: bool,
) -> Catalogue:
    changed, router_for = 0, partial(Router, embedder=embedder)
    for name in names:
        if wording := choose_wording(Bench(catalogue, name, router_for, embedder), cases).wording:
            catalogue, changed = reworded(catalogue, name, wording), changed + 1
            if show:
                print(f"{name}: {wording.description}\n", flush=True)
    print(f"{changed} of {len(names)} skills got a suggestion.")
    return catalogue


def print_row(title: str, results: Sequence[CaseResult]) -> float:
    """Returns the points gained."""
    fixed, broken, cases = count(results, "fixed"), count(results, "broken"), max(len(results), 1)
    before = sum(each.a.passed for each in results) / cases
    after = sum(each.b.passed for each in results) / cases
    points = 100 * (fixed - broken) / cases
    print(
        f"{title:<18}{len(results):>6}{before:>9.1%}{after:>9.1%}{points:>+8.1f}"
        f"{fixed:>7}{broken:>8}{mcnemar(fixed, broken):>8.3f}"
    )
    return points


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure suggested wording without a chat model.")
    parser.add_argument("data_folder", type=Path)
    parser.add_argument("--set", default="toole", metavar="NAME")
    parser.add_argument("--skills", type=int, default=20, metavar="N")
    parser.add_argument("--show", action="store_true", help="Print each suggested description.")
    options = parser.parse_args()
    folder = options.data_folder / options.set
    if not folder.is_dir():
        parser.error(f"not found: {folder}")
    live = read_skills(folder / "skills.yaml").catalogue
    choosing, kept_aside = split_cases(read_case_file(folder / "cases.csv", live.skills)[0], live)
    with TemporaryDirectory() as cache:
        embedder = open_embedder(live.router.embedder, cache_folder=Path(cache))
        router = Router(live, embedder)
        names = worst_skills(router, choosing, options.skills)
        started = perf_counter()
        suggested = reword(live, names, choosing, embedder, options.show)
        print(f"{(perf_counter() - started) / max(len(names), 1):.1f} seconds a skill.")
        results = [each for _, each in compare(router, Router(suggested, embedder), kept_aside)]
    own = [each for each in results if set(each.case.skills) & set(names)]
    others = [each for each in results if not set(each.case.skills) & set(names)]
    print("kept aside         cases   before    after  points  fixed  broken       p")
    gain = print_row("the worst skills", own)
    print_row("all others", others)
    is_met = print_row("whole catalogue", results) >= 0 and gain >= TARGET_POINTS
    verdict = "met" if is_met else "MISSED"
    print(f"Target: +{TARGET_POINTS} points, and the whole catalogue no worse: {verdict}")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
