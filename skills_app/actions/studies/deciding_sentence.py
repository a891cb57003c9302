"""Finding the sentence that decided a trace, a case or one result of a comparison."""

from django.utils.translation import gettext as _

from skills_app.actions.guards import Refused, require_reporter
from skills_app.actions.studies.studies import Progress, start_study
from skills_app.analysis.deciding_sentence import Omissions, leave_each_out
from skills_app.core.catalogue import MAIN
from skills_app.models import EvalCase, EvalRun, Study, Trace, User
from skills_app.queries.catalogue import live_release, snapshot
from skills_app.queries.deciding_sentence import question_of
from skills_app.queries.studies import DECIDING_SENTENCE, SentenceOptions
from skills_app.routers.routers import router_for_traffic


def ask_which_sentence(row: Trace | EvalCase, key: str | None, *, actor: User) -> Study:
    """Starts looking for the sentence that decides it in the catalogue of snapshot `key`."""
    require_reporter(actor)
    if not key:
        raise Refused("no_wording", _("The console does not have the wording that was in use."))
    trace, case = (row.pk, None) if isinstance(row, Trace) else (None, row.pk)
    options = SentenceOptions(trace=trace, case=case, snapshot=key)
    return start_study(DECIDING_SENTENCE, options, actor=actor)


def ask_of_case(row: EvalCase, run: EvalRun | None, *, in_arm_a: bool, actor: User) -> Study:
    """Asks which sentence decides a case in one arm of the run or, with none, on live."""
    if run:
        part = run.part_for(MAIN)
        key = (part.arm_a_id if in_arm_a else part.arm_b_id) if part else None
        return ask_which_sentence(row, key, actor=actor)
    live = live_release()
    return ask_which_sentence(row, live.snapshot_id if live else None, actor=actor)


def conduct(study: Study, progress: Progress) -> Omissions:
    options = DECIDING_SENTENCE.options_of(study)
    question = question_of(options)
    if question is None:
        return Omissions(goes_to="")
    return leave_each_out(
        snapshot(options.snapshot),
        question.expected,
        lambda catalogue: router_for_traffic(catalogue).route(question.conversation),
        progress,
    )
