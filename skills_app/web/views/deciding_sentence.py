"""Which sentence decided this?"""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from skills_app.actions.guards import require_reporter
from skills_app.actions.studies import deciding_sentence
from skills_app.analysis.deciding_sentence import MOST_SENTENCES
from skills_app.models import EvalCase
from skills_app.queries import lookup
from skills_app.queries.catalogue import live_edition
from skills_app.queries.deciding_sentence import (
    Question,
    catalogue_asked,
    find_question,
    run_asked_of,
    snapshots_for,
)
from skills_app.queries.studies import DECIDING_SENTENCE
from skills_app.web.display.assistants import label_of
from skills_app.web.http import Request, number


@require_POST
def ask_of_trace(request: Request, pk: int) -> HttpResponse:
    trace = lookup.trace(pk)
    study = deciding_sentence.ask_which_sentence(trace, trace.snapshot_id, actor=request.user)
    return redirect("sentences", study.pk)


@require_POST
def ask_of_case(request: Request, pk: int) -> HttpResponse:
    """Asks which sentence decides a case on live, or on one arm of the run that is posted."""
    row, in_arm_a = lookup.case(pk), request.POST.get("arm") == "live"
    run = run_asked_of(number(request.POST.get("run")))
    study = deciding_sentence.ask_of_case(
        row, run, assistant=request.POST.get("assistant", ""), in_arm_a=in_arm_a, actor=request.user
    )
    return redirect("sentences", study.pk)


def sentences_page(request: Request, pk: int) -> HttpResponse:
    require_reporter(request.user)
    study, question = find_question(pk)
    options, found = DECIDING_SENTENCE.options_of(study), DECIDING_SENTENCE.result_of(study)
    tried = sorted(found.tried if found else (), key=lambda each: -abs(each.shift))
    catalogue = catalogue_asked(options, question)
    labels = {each.name: label_of(each) for each in live_edition().assistants}
    context = {
        "study": study,
        "options": options,
        "question": question,
        "found": found,
        "deciding": [each for each in tried if found and each.goes_to != found.goes_to],
        "others": [each for each in tried if found and each.goes_to == found.goes_to],
        "router": catalogue.router.model,
        "way": catalogue.way,
        "whose": labels.get(catalogue.assistant, catalogue.assistant) if len(labels) > 1 else "",
        "also": [(name, labels[name]) for name in _others_on_live(question, options.snapshot)],
        "most": MOST_SENTENCES,
    }
    return render(request, "deciding_sentence/deciding_sentence.html", context)


def _others_on_live(question: Question, asked: str) -> list[str]:
    """When a case was asked of live, the other assistants that it could be asked of."""
    if not isinstance(question.row, EvalCase):
        return []
    keys = snapshots_for(question.row, None, in_arm_a=False)
    return [name for name, key in keys.items() if key != asked and asked in keys.values()]
