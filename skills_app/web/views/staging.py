"""Putting a change on staging, and taking it off."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from skills_app.actions.changes import staging
from skills_app.queries import lookup
from skills_app.web.http import Request


@require_POST
def stage(request: Request, pk: int) -> HttpResponse:
    staging.stage(change := lookup.change(pk), actor=request.user)
    return redirect(change)


@require_POST
def unstage(request: Request, pk: int) -> HttpResponse:
    staging.unstage(change := lookup.change(pk), actor=request.user)
    return redirect(change)
