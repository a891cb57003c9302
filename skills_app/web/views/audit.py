"""The audit record, for admins."""

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from skills_app.actions.guards import check_audit_download, require_admin
from skills_app.models import AuditEvent
from skills_app.queries import lookup
from skills_app.queries.audit import find_events
from skills_app.queries.downloads import MOST_DOWNLOADED, audit_file
from skills_app.web.display.audit import describe_events, event_rows
from skills_app.web.forms.audit import EventFilters
from skills_app.web.http import Request, filters_of, number

_SHOWN = 50


def event_list(request: Request) -> HttpResponse:
    require_admin(request.user)
    form = EventFilters(request.GET)
    found = list(_events(request, form)[: _SHOWN + 1])
    context = {
        "form": form,
        "entries": describe_events(found[:_SHOWN]),
        "older_than": found[_SHOWN - 1].pk if len(found) > _SHOWN else None,
        "most": MOST_DOWNLOADED,
    }
    return render(request, "audit/list.html", context)


def event_page(request: Request, pk: int) -> HttpResponse:
    require_admin(request.user)
    [entry] = describe_events([lookup.event(pk)], whole=True)
    before, after = entry.event.before, entry.event.after
    raw = {"verb": entry.event.verb, "before": before, "after": after}
    return render(request, "audit/event.html", {"entry": entry, "raw": raw})


def download_events(request: Request, kind: str) -> HttpResponse:
    require_admin(request.user)
    check_audit_download(events := _events(request, EventFilters(request.GET)))
    return audit_file(events, kind, event_rows)


def _events(request: Request, form: EventFilters) -> QuerySet[AuditEvent]:
    return find_events(before=number(request.GET.get("before")), **filters_of(form))
