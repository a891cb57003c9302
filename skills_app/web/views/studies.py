"""Waiting for a study, whatever its kind."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from skills_app.actions.studies.studies import cancel_study
from skills_app.queries import lookup
from skills_app.queries.studies import under_way
from skills_app.web.http import Request, go_back


def progress(request: Request, pk: int) -> HttpResponse:
    study = under_way(pk)
    if study is None:
        return HttpResponseClientRefresh()
    return render(request, "studies/progress.html", {"study": study})


@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    cancel_study(lookup.study(pk), actor=request.user)
    return go_back(request)
