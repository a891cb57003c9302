"""Finding the sentence that decided a trace, a case or one result of a comparison."""

from django.utils.translation import gettext as _

from skills_app.actions.guards import Refused, require_reporter
from skills_app.actions.studies.studies import Progress, start_study
from skills_app.analysis.deciding_sentence import Omissions, leave_each_out
from skills_app.models import EvalCase, EvalRun, Study, Trace, User
from skills_app.queries.deciding_sentence import catalogue_asked, question_of, snapshots_for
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


def ask_of_case(
    row: EvalCase, run: EvalRun | None, *, assistant: str = "", in_arm_a: bool, actor: User
) -> Study:
    """Asks which sentence decides a case in one arm of the run or, with none, on live.

    With no assistant named, it is for the first that is tested with the case.
    """
    require_reporter(actor)
    keys = snapshots_for(row, run, in_arm_a=in_arm_a)
    if not keys:
        raise Refused("no_wording", _("No assistant is tested with this message there."))
    if assistant and assistant not in keys:
        raise Refused("assistant", _("Choose one of: %s.") % ", ".join(keys))
    return ask_which_sentence(row, keys[assistant or next(iter(keys))], actor=actor)


def conduct(study: Study, progress: Progress) -> Omissions:
    options = DECIDING_SENTENCE.options_of(study)
    question = question_of(options)
    if question is None:
        return Omissions(goes_to="")
    return leave_each_out(
        catalogue_asked(options, question),
        question.expected,
        lambda catalogue: router_for_traffic(catalogue).route(question.conversation),
        progress,
    )
