"""Stored secrets, and withdrawing them."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from skills_app.actions.guards import require_admin
from skills_app.actions.releases.secrets import withdraw_secret
from skills_app.queries import lookup
from skills_app.queries.secrets import exposures, stored_secrets
from skills_app.web.http import Request, page_of


def secret_list(request: Request) -> HttpResponse:
    require_admin(request.user)
    page = page_of(request, stored_secrets())
    return render(request, "releases/secrets.html", {"page": page, "exposures": exposures(page)})


@require_POST
def withdraw(request: Request, pk: int) -> HttpResponse:
    require_admin(request.user)
    withdraw_secret(lookup.secret(pk), actor=request.user)
    messages.success(
        request,
        _("Withdrawn. Now have the key or password changed, since copies may have been taken."),
    )
    return redirect("secrets")
