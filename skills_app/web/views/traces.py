"""Finding a conversation, seeing why it went as it did, and acting on that."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from skills_app.actions.guards import require_admin, require_reporter
from skills_app.actions.traffic import reports
from skills_app.actions.traffic.erasure import erase_conversation_of, erase_user
from skills_app.actions.traffic.labels import make_test, require_decided
from skills_app.actions.traffic.privacy import note_reveal
from skills_app.actions.traffic.traces import try_conversation
from skills_app.analysis.excerpt import Excerpt
from skills_app.analysis.masking.exchanges import masked
from skills_app.core.catalogue import Catalogue
from skills_app.core.skill import Definition
from skills_app.models import Report, Trace
from skills_app.queries import lookup
from skills_app.queries.access import can_dismiss, can_reveal
from skills_app.queries.catalogue import live_edition, live_release, snapshot
from skills_app.queries.changes import open_changes
from skills_app.queries.downloads import MOST_DOWNLOADED, traces_file
from skills_app.queries.ids import shown_id, with_ids_shown
from skills_app.queries.trace_filters import find_traces
from skills_app.queries.traces import (
    agents_without_content,
    find_reports,
    fixed_in,
    has_traces,
    other_turns,
    report_on,
    reported_among,
    user_id_in,
    with_fixes,
)
from skills_app.queries.turns import conversation_of, original_of
from skills_app.web.context import Labels
from skills_app.web.display.agreement import assistant_labels
from skills_app.web.display.erasure import describe_erasure
from skills_app.web.display.viewer import explain
from skills_app.web.forms.excerpt import ExcerptForm
from skills_app.web.forms.traces import ReportForm, TraceFilters
from skills_app.web.http import Request, filters_of, number, page_of, posted, refusals_shown_on
from skills_app.web.paging import page_of_many

_TURNS_SHOWN = 50


def trace_list(request: Request) -> HttpResponse:
    form, traces = _filtered(request)
    if (shown := with_ids_shown(request.get_full_path())) != request.get_full_path():
        return redirect(shown)
    page = page_of_many(request, traces)
    context = {
        "form": form,
        "page": page,
        "reported": reported_among(page),
        "any": has_traces(),
        "gaps": agents_without_content()[:3],
        "most": MOST_DOWNLOADED,
    }
    return render(request, "traces/list.html", context)


def download_traces(request: Request, kind: str) -> HttpResponse:
    _form, traces = _filtered(request)
    return traces_file(traces, kind)


@never_cache
def trace_page(request: Request, pk: int) -> HttpResponse:
    """One trace, and why it went as it did.

    Posting to it reveals personal data, for that one view of the page.
    """
    trace = _trace(request, pk)
    if is_revealed := request.method == "POST":
        note_reveal(trace, actor=request.user)
    hidden = masked(trace.exchange)
    report = report_on(trace)
    then = snapshot(trace.snapshot_id) if trace.snapshot_id else Catalogue()
    fixed = fixed_in(report, live_release()) if report else None
    # Advice on how to fix it is for a report that is still open.
    expected = report.case.case.skills if report and not fixed and not report.dismissal else ()
    context = explain(trace.exchange if is_revealed else hidden, then, expected)
    context |= {
        "trace": trace,
        "user_id": trace.user_id if is_revealed else shown_id(trace.user_id),
        "is_revealed": is_revealed,
        "has_masked": hidden != trace.exchange or shown_id(trace.user_id) != trace.user_id,
        "can_reveal": can_reveal(request.user),
        "is_assumed": trace.exchange.from_runtime
        and not trace.release_number
        and not trace.exchange.tools,
        "report": report,
        "fixed_in": fixed,
        "can_dismiss": report and can_dismiss(request.user, report),
        "to_edit": _skills_to_edit(report) if report else [],
        "other_turns": other_turns(trace)[:_TURNS_SHOWN],
        "drafts": open_changes()[:20],
    }
    return render(request, "traces/trace.html", context)


def _skills_to_edit(report: Report) -> list[str]:
    """The one that answered and those that should have, while they are live."""
    live = live_edition().by_name
    names = dict.fromkeys([report.chosen, *report.case.case.skills])
    return [name for name in names if name in live]


def report_trace(request: Request, pk: int) -> HttpResponse:
    trace, labels = _trace(request, pk), Labels()
    titles = {name: labels.skill(name) for name in live_edition().by_name}
    definition = _definition(trace)
    form = ReportForm(posted(request), titles, trace.skill, definition, trace.exchange.decision)
    kept = ExcerptForm(posted(request), Excerpt.of(trace.exchange), definition)
    if form.is_valid() and kept.is_valid():
        with refusals_shown_on(form):
            reports.report_trace(trace, kept=kept.excerpt, actor=request.user, **form.cleaned_data)
            messages.success(
                request, _("Reported. It is now a test message, and in the owner's inbox.")
            )
            return redirect(trace)
    return render(request, "traces/report.html", {"form": form, "kept": kept, "trace": trace})


def keep_as_test(request: Request, pk: int) -> HttpResponse:
    trace = _trace(request, pk)
    require_decided(trace)
    offered = Excerpt.of(trace.exchange)
    offered = offered.replace(details=offered.said_details(trace.exchange.decision))
    kept = ExcerptForm(posted(request), offered, _definition(trace))
    if kept.is_valid():
        with refusals_shown_on(kept):
            row = make_test(trace, kept.excerpt, actor=request.user)
            messages.success(request, _("It is now a test message."))
            return redirect(row)
    context = {
        "kept": kept,
        "expected": Labels().skill(trace.skill),
        "back": trace.get_absolute_url(),
    }
    return render(request, "traces/make_test.html", context)


def _definition(trace: Trace) -> Definition:
    skill = live_edition().by_name.get(trace.skill)
    return skill.definition if skill else Definition()


@require_POST
def run_again(request: Request, pk: int) -> HttpResponse:
    trace = _trace(request, pk)
    change = lookup.change_or_none(number(request.POST.get("change")))
    return redirect(
        try_conversation(
            trace.exchange.conversation,
            assistant=trace.assistant,
            change=change,
            rerun_of=trace,
            actor=request.user,
        )
    )


def erase_customer(request: Request, pk: int) -> HttpResponse:
    """Erases a customer's data.

    All of this trace's customer, or only its conversation, whose turns are shown first.
    """
    require_admin(request.user)
    trace = _trace(request, pk)
    if request.method != "POST":
        turns, has_id = conversation_of(trace), bool(original_of(trace).conversation_id)
        context = {"trace": trace, "turns": turns, "has_id": has_id}
        return render(request, "traces/erase.html", context)
    if trace.user_id and "only_conversation" not in request.POST:
        receipt = erase_user(trace.user_id, actor=request.user)
    else:
        receipt = erase_conversation_of(trace, actor=request.user)
    messages.success(request, describe_erasure(receipt))
    return redirect("traces")


def report_list(request: Request) -> HttpResponse:
    require_reporter(request.user)
    live = live_release()
    page = page_of(request, find_reports(live))
    return render(
        request,
        "traces/reports.html",
        {"page": page, "reports": with_fixes(page, live)},
    )


@require_POST
def dismiss_report(request: Request, pk: int) -> HttpResponse:
    report = lookup.report(pk)
    reports.dismiss_report(report, reason=request.POST.get("reason", ""), actor=request.user)
    return redirect(report.trace or "reports")


def _trace(request: Request, pk: int) -> Trace:
    require_reporter(request.user)
    return lookup.trace(pk)


def _filtered(request: Request) -> tuple[TraceFilters, Any]:
    require_reporter(request.user)
    form = TraceFilters(request.GET, Labels().titles, assistant_labels())
    filters = filters_of(form)
    # Named by one of their traces, since a customer's id may itself be personal data.
    if (customer := user_id_in(number(request.GET.get("same_customer")))) is not None:
        filters["user_id"] = customer
    return form, find_traces(**filters)
