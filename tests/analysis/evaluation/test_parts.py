import pytest

from skills_app.analysis.evaluation.result import CaseResult
from skills_app.analysis.evaluation.scoring import score
from skills_app.analysis.evaluation.summary import summarise
from skills_app.core.case import Case
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Call, Decision, Question, Source

CASE = Case(conversation=Conversation.of("Book"), skills=("book",), params={"day": 1, "seats": 2})


def arm(skill="book", guessed=False, **arguments):
    sources = dict.fromkeys(arguments, Source(origin="stated"))
    calls = (Call(skill=skill, arguments=arguments, sources=sources),)
    questions = (Question(skill=skill, parameter="day", why="guessed"),) * guessed
    return score(CASE, Decision(outcome="call", calls=calls, questions=questions))


@pytest.mark.parametrize(
    ("a", "b", "movement", "by"),
    [
        (arm(day=1, seats=2), arm(day=1, seats=3), "broken", "details"),
        (arm(day=1, seats=2), arm(day=1), "broken", "details"),
        (arm(day=1, seats=2), arm(day=1, seats=2, meal="fish"), "broken", "details"),
        (arm(day=1, seats=3), arm(day=5, seats=2), "broken", "details"),
        (arm(day=1, seats=3), arm("cancel"), "broken", "skill"),
        (arm(day=5, guessed=True), arm("cancel"), "broken", "skill"),
        (arm(day=5), arm(day=5, guessed=True), "broken", "details"),
        (arm(day=1, seats=3), arm(day=1, seats=4), "still_right", None),
        (arm(day=5, seats=3), arm(day=1, seats=3), "fixed", "details"),
        (arm("cancel"), arm(day=5), "fixed", "skill"),
        (arm("cancel"), arm("move"), "still_wrong", None),
    ],
)
def test_a_case_breaks_if_any_part_was_right_and_is_now_wrong(a, b, movement, by):
    result = CaseResult(case=CASE, a=a, b=b)
    stored = CaseResult.model_validate(result.data())
    assert (result.movement, result.by) == (stored.movement, stored.by) == (movement, by)


def test_a_result_stored_before_cases_had_parts_keeps_its_meaning():
    def stored(**b):
        decision = {"decision": {"outcome": "none"}}
        a = {"passed": True, "details_right": True}
        return CaseResult.model_validate({"case": CASE, "a": decision | a, "b": decision | b})

    worse = stored(passed=True, details_right=False)
    assert (worse.movement, worse.details_worse) == ("still_right", True)
    assert (stored(passed=False).movement, stored(passed=False).by) == ("broken", "skill")


def test_probes_count_in_no_rate_and_are_never_fixed():
    probe = CASE.replace(probe=True, params=None)
    summary = summarise(
        [
            CaseResult(case=probe, a=arm("cancel"), b=arm()),
            CaseResult(case=probe, a=arm(), b=arm("cancel"), taken=True),
        ]
    )
    assert (summary.probes, summary.cases, summary.fixed, summary.broken) == (2, 0, 0, 1)
    assert summary.a.hit.of == summary.b.hit.of == 0
