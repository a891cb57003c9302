import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from skills_app.analysis.evaluation.comparison import compare
from skills_app.analysis.evaluation.result import CaseResult
from skills_app.analysis.evaluation.summary import summarise
from skills_app.core.skill import NO_SKILL
from skills_app.management.testing import TestingCommand


class Command(TestingCommand):
    help = "Compare two sets of skills on test messages. Exits 1 if one breaks, or on errors."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("a", type=Path, metavar="A")
        parser.add_argument("b", type=Path, metavar="B")
        super().add_arguments(parser)

    def handle(self, *args: Any, a: Path, b: Path, **options: Any) -> None:
        (before, after), cases = self.load([a, b], options)
        finishing = compare(before, after, cases, options["concurrency"])
        results = self.in_order(((at, _light(result)) for at, result in finishing), len(cases))
        self.explain_errors(arm.decision for result in results for arm in (result.a, result.b))
        summary = summarise(results)
        broken = [_item(r) for r in results if r.movement == "broken"]
        fixed = [_item(r) for r in results if r.movement == "fixed" and not r.repeats_example]
        calls = summary.usage.model_calls
        if options["json"]:
            figures = summary.model_dump(
                include={"verdict", "p_value", "errors", "cases", "unstable"}
            )
            self.print_json(figures | {"model_calls": calls, "fixed": fixed, "broken": broken})
        else:
            rows = [("broken", *i.values()) for i in broken] + [
                ("fixed", *i.values()) for i in fixed
            ]
            self.print_table(("", "Message", "Expected", "A", "B"), rows)
            self.stdout.write(
                f"{summary.verdict.capitalize()}: {len(fixed)} fixed and {len(broken)} broken of "
                f"{len(cases)} (p = {summary.p_value:.3g}). Errors: {summary.errors}. "
                f"Model calls: {calls}."
            )
        if broken or summary.verdict == "invalid":
            sys.exit(1)


def _light(result: CaseResult) -> CaseResult:
    """Without the shortlists, which are never printed and are most of its size."""
    arms = result.a, result.b
    a, b = (arm.replace(decision=arm.decision.replace(shortlist=())) for arm in arms)
    return result.replace(a=a, b=b)


def _item(result: CaseResult) -> dict[str, str]:
    return {
        "message": result.case.message,
        "expected": result.case.expected,
        "a": result.a.decision.skill or NO_SKILL,
        "b": result.b.decision.skill or NO_SKILL,
    }
