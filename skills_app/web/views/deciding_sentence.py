"""Which sentence decided this?"""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from skills_app.actions.guards import require_reporter
from skills_app.actions.studies import deciding_sentence
from skills_app.analysis.deciding_sentence import MOST_SENTENCES, Omissions
from skills_app.models import EvalRun, Study
from skills_app.queries import lookup
from skills_app.queries.catalogue import snapshot
from skills_app.queries.studies import result_of
from skills_app.web.http import Request, number


@require_POST
def ask_of_trace(request: Request, pk: int) -> HttpResponse:
    trace = lookup.trace(pk)
    study = deciding_sentence.ask_which_sentence(trace, trace.snapshot_id, actor=request.user)
    return redirect("sentences", study.pk)


@require_POST
def ask_of_case(request: Request, pk: int) -> HttpResponse:
    """On live, or on one arm of the run that is posted."""
    row, in_arm_a = lookup.case(pk), request.POST.get("arm") == "live"
    run = EvalRun.objects.filter(pk=number(request.POST.get("run"))).first()
    study = deciding_sentence.ask_of_case(row, run, in_arm_a=in_arm_a, actor=request.user)
    return redirect("sentences", study.pk)


def sentences_page(request: Request, pk: int) -> HttpResponse:
    require_reporter(request.user)
    study = get_object_or_404(Study, pk=pk, kind=Study.Kind.SENTENCES)
    question = deciding_sentence.question_of(study)
    if question is None:
        raise Http404
    found = result_of(study, Omissions)
    tried = sorted(found.tried if found else (), key=lambda each: -abs(each.shift))
    context = {
        "study": study,
        "question": question,
        "found": found,
        "deciding": [each for each in tried if found and each.goes_to != found.goes_to],
        "others": [each for each in tried if found and each.goes_to == found.goes_to],
        "router": snapshot(study.options["snapshot"]).router.model,
        "most": MOST_SENTENCES,
    }
    return render(request, "advice/deciding_sentence.html", context)
