"""Finding the sentence that decided a trace, a case or one result of a comparison."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from skills_app.actions.guards import Refused, require_reporter
from skills_app.actions.studies.studies import Progress, start_study
from skills_app.analysis.deciding_sentence import Omissions, leave_each_out
from skills_app.core.conversation import Conversation
from skills_app.models import EvalCase, EvalRun, Report, Study, Trace, User
from skills_app.queries.catalogue import live_release, snapshot
from skills_app.routers.routers import router_for_traffic


class Question(NamedTuple):
    row: Trace | EvalCase
    conversation: Conversation
    expected: tuple[str, ...]


def ask_which_sentence(row: Trace | EvalCase, key: str | None, *, actor: User) -> Study:
    """`key` names the catalogue. A customer's words stay in their trace, to be erased with it."""
    require_reporter(actor)
    if not key:
        raise Refused("no_wording", _("The console does not have the wording that was in use."))
    options = {"trace" if isinstance(row, Trace) else "case": row.pk, "snapshot": key}
    subject = " ".join(f"{name}={value}" for name, value in options.items())
    return start_study(Study.Kind.SENTENCES, subject=subject, options=options, actor=actor)


def ask_of_case(row: EvalCase, run: EvalRun | None, *, in_arm_a: bool, actor: User) -> Study:
    """In one arm of the run or, with none, on live."""
    if run:
        return ask_which_sentence(row, run.arm_a_id if in_arm_a else run.arm_b_id, actor=actor)
    live = live_release()
    return ask_which_sentence(row, live.snapshot_id if live else None, actor=actor)


def question_of(study: Study) -> Question | None:
    """None once its trace has been erased."""
    if "case" in study.options:
        row = EvalCase.objects.get(pk=study.options["case"])
        return Question(row, row.case.conversation, row.case.skills)
    trace = Trace.objects.filter(pk=study.options["trace"]).first()
    if trace is None:
        return None
    report = Report.objects.filter(trace=trace).first()
    return Question(trace, trace.exchange.conversation, report.case.case.skills if report else ())


def conduct(study: Study, progress: Progress) -> Omissions:
    question = question_of(study)
    if question is None:
        return Omissions(goes_to="")
    return leave_each_out(
        snapshot(study.options["snapshot"]),
        question.expected,
        lambda catalogue: router_for_traffic(catalogue).route(question.conversation),
        progress,
    )
