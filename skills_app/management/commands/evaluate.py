from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from skills_app.analysis.evaluation.comparison import evaluate
from skills_app.analysis.evaluation.result import Arm
from skills_app.analysis.evaluation.summary import destination
from skills_app.core.case import Case
from skills_app.i18n import say
from skills_app.management.testing import TestingCommand
from skills_app.wire.traces import decision_data


class Command(TestingCommand):
    help = "Route each test message with the skills in a file, a folder or a zip."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)
        super().add_arguments(parser)

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        [router], cases = self.load([path], options)
        arms = self.in_order(evaluate(router, cases, options["concurrency"]), len(cases))
        self.explain_errors(arm.decision for arm in arms)
        errors = sum(arm.decision.outcome == "error" for arm in arms)
        passed = sum(arm.passed for arm in arms)
        model_calls = sum(arm.decision.usage.model_calls for arm in arms)
        pairs = list(zip(cases, arms, strict=True))
        if options["json"]:
            results = [_result(case, arm) for case, arm in pairs]
            counts = {"cases": len(cases), "errors": errors, "accuracy": passed / len(cases)}
            self.print_json(counts | {"model_calls": model_calls, "results": results})
            return
        wrong = [
            (case.message, case.expected, destination(arm.decision), arm.decision.outcome)
            for case, arm in pairs
            if not arm.passed
        ]
        self.print_table(("Message", "Expected", "Went to", "Outcome"), wrong)
        self.stdout.write(
            f"{passed} of {len(cases)} right ({passed / len(cases):.1%}) with {router.name}. "
            f"Errors: {errors}. Model calls: {model_calls}."
        )


def _result(case: Case, arm: Arm) -> dict[str, Any]:
    error = arm.decision.error
    return {
        "message": case.message,
        "expected": case.expected,
        "passed": arm.passed,
        "details_right": arm.details_right,
        **decision_data(arm.decision),
        "error": error and {"code": error.code, "message": say(error)},
    }
