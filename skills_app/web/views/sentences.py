"""Which sentence decided this?"""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from skills_app.actions.labels import require_reporter
from skills_app.actions.sentences import ask_which_sentence, question_of
from skills_app.core.advice.sentences import MOST_SENTENCES, Omissions
from skills_app.models import EvalCase, EvalRun, Study, Trace
from skills_app.queries.catalogue import live_release, snapshot
from skills_app.web.http import Request, number


@require_POST
def ask_of_trace(request: Request, pk: int) -> HttpResponse:
    trace = get_object_or_404(Trace, pk=pk)
    return redirect(
        "sentences", ask_which_sentence(trace, trace.snapshot_id, actor=request.user).pk
    )


@require_POST
def ask_of_case(request: Request, pk: int) -> HttpResponse:
    """On live, or on one arm of the run that is posted."""
    if run := EvalRun.objects.filter(pk=number(request.POST.get("run"))).first():
        key: str | None = run.arm_a_id if request.POST.get("arm") == "live" else run.arm_b_id
    else:
        key = live.snapshot_id if (live := live_release()) else None
    study = ask_which_sentence(get_object_or_404(EvalCase, pk=pk), key, actor=request.user)
    return redirect("sentences", study.pk)


def sentences_page(request: Request, pk: int) -> HttpResponse:
    require_reporter(request.user)
    study = get_object_or_404(Study, pk=pk, kind=Study.Kind.SENTENCES)
    question = question_of(study)
    if question is None:
        raise Http404
    found = Omissions.model_validate_json(study.result) if study.result else None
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
    return render(request, "advice/sentences.html", context)
