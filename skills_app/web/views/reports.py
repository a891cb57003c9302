"""Reporting a conversation, and following what becomes of it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from skills_app.actions.guards import require_reporter
from skills_app.actions.traffic import reports
from skills_app.queries import lookup
from skills_app.queries.case_steps import excerpt_of
from skills_app.queries.catalogue import live_edition, live_release
from skills_app.queries.reports import find_reports, with_fixes
from skills_app.web.context import Labels
from skills_app.web.display.reports import cards_of
from skills_app.web.forms.excerpt import ExcerptForm
from skills_app.web.forms.reports import ReportForm
from skills_app.web.http import Request, page_of, posted, refusals_shown_on


def report_trace(request: Request, pk: int) -> HttpResponse:
    require_reporter(request.user)
    trace, labels = lookup.trace(pk), Labels()
    titles = {name: labels.skill(name) for name in live_edition().by_name}
    form = ReportForm(posted(request), titles, trace.exchange)
    kept = ExcerptForm(posted(request), excerpt_of(trace), trace.exchange.decision.calls)
    if form.is_valid() and kept.is_valid():
        with refusals_shown_on(form):
            for complaint in form.complaints:
                reports.report_trace(trace, kept=kept.excerpt, actor=request.user, **complaint)
            messages.success(request, _("Reported. You will be told when it is fixed or closed."))
            return redirect(trace)
    return render(request, "traces/report.html", {"form": form, "kept": kept, "trace": trace})


def report_page(request: Request, pk: int) -> HttpResponse:
    """A report is shown with its conversation, for as long as that is kept."""
    require_reporter(request.user)
    report = lookup.report(pk)
    if report.trace:
        return redirect(report.trace)
    context = {"message": report.case.message, "report_cards": cards_of([report], request.user)}
    return render(request, "traces/report_page.html", context)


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
    return redirect(report.trace or report)
