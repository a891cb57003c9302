"""A change's second step: comparing it with live."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from skills_app.actions.runs.cost import asks_a_model, cost_of
from skills_app.actions.runs.runs import cancel_run, require_comparer, start_run
from skills_app.core.finding import ProviderError
from skills_app.core.trace import Exchange
from skills_app.models import Change, EvalRun
from skills_app.queries import lookup
from skills_app.queries.access import readable_failure
from skills_app.queries.catalogue import snapshot
from skills_app.queries.downloads import results_file
from skills_app.queries.proposal import Proposal
from skills_app.queries.runs import edited_skills, parts_of, readable_result, why_stale
from skills_app.web.context import Labels
from skills_app.web.display.change_pages import change_context
from skills_app.web.display.comparison import describe_run, part_label
from skills_app.web.display.movement import why_moved
from skills_app.web.display.viewer import explain
from skills_app.web.http import Request


def begin_comparison(request: Request, change: Change) -> HttpResponse:
    """The built-in router costs nothing, so it starts at once. A model's calls are counted."""
    require_comparer(change, request.user)
    if asks_a_model(Proposal(change)):
        return redirect("estimate", change.pk)
    start_run(change, actor=request.user)
    return redirect("compare", change.pk)


def compare(request: Request, pk: int) -> HttpResponse:
    change = lookup.change(pk)
    if request.method == "POST":
        return begin_comparison(request, change)
    return _run_page(request, change, change.runs.first())


def run_page(request: Request, pk: int) -> HttpResponse:
    run = lookup.run(pk)
    return _run_page(request, run.change, run)


def cost_page(request: Request, pk: int) -> HttpResponse:
    change = lookup.change(pk)
    require_comparer(change, request.user)
    if request.method == "POST":
        start_run(change, actor=request.user)
        return redirect("compare", pk)
    proposal = Proposal(change)
    if not request.htmx:
        return render(request, "runs/cost.html", change_context(request, proposal, "compare"))
    try:
        context: dict[str, Any] = {"cost": cost_of(proposal)}
    except ProviderError as error:
        context = {"failure": error.finding}
    return render(request, "runs/cost_counted.html", context)


def progress(request: Request, pk: int) -> HttpResponse:
    run = lookup.run(pk)
    if not run.is_under_way:
        return HttpResponseClientRefresh()
    return render(request, "runs/progress.html", {"run": run})


@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    run = lookup.run(pk)
    cancel_run(run, actor=request.user)
    return redirect("compare", run.change_id)


def download_results(request: Request, pk: int, kind: str) -> HttpResponse:
    return results_file(lookup.run(pk), kind, request.user)


def result_page(request: Request, pk: int, case: int) -> HttpResponse:
    row = readable_result(request.user, lookup.run(pk), case, request.GET.get("assistant", ""))
    is_live, run, result = request.GET.get("arm") == "live", row.run, row.result
    parts = parts_of(run)
    part = next(each for each in parts if each.assistant == row.assistant)
    arm, key = (result.a, part.arm_a_id) if is_live else (result.b, part.arm_b_id)
    exchange = Exchange(conversation=result.case.conversation, decision=arm.decision)
    context = explain(exchange, snapshot(key), () if arm.passed else result.case.skills)
    context |= {"row": row, "run": run, "arm": arm, "is_live": is_live}
    context["reason"] = why_moved(result, Labels(), edited_skills(run))
    context["whose"] = part_label(part) if len(parts) > 1 else ""
    return render(request, "runs/result.html", context)


def _run_page(request: Request, change: Change, run: EvalRun | None) -> HttpResponse:
    proposal = Proposal(change)
    context = change_context(request, proposal, "compare") | {"run": run}
    context["failure"] = run and readable_failure(request.user, run.failure)
    if run and run.summary:
        context |= describe_run(request, run, run.summary)
        context["stale"] = why_stale(run, proposal)
    return render(request, "runs/run.html", context)
