"""Settings: model servers."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from skills_app.actions.admin import endpoints as servers
from skills_app.actions.admin.connection import try_connection
from skills_app.actions.guards import require_admin
from skills_app.core.catalogue import MAIN
from skills_app.queries import lookup
from skills_app.queries.catalogue import live_catalogue
from skills_app.queries.setup import endpoints, saved_reply_count
from skills_app.web.forms.endpoints import EndpointForm
from skills_app.web.http import Request, posted, refusals_shown_on


def endpoint_list(request: Request) -> HttpResponse:
    require_admin(request.user)
    context = {
        "endpoints": endpoints(),
        "router": live_catalogue(MAIN).router,
        "replies": saved_reply_count(),
    }
    return render(request, "settings/endpoints.html", context)


def endpoint_page(request: Request, pk: int | None = None) -> HttpResponse:
    require_admin(request.user)
    form = EndpointForm(posted(request), instance=lookup.endpoint(pk) if pk else None)
    tried = None
    if form.is_valid() and "test" in request.POST:
        tried = try_connection(form.instance, actor=request.user)
    elif form.is_valid():
        with refusals_shown_on(form):
            servers.save_endpoint(form.instance, actor=request.user)
            return redirect("endpoints")
    return render(request, "settings/endpoint.html", {"form": form, "tried": tried})


@require_POST
def use_endpoint(request: Request, pk: int) -> HttpResponse:
    require_admin(request.user)
    change = servers.use_endpoint(lookup.endpoint(pk), actor=request.user)
    messages.info(request, _("A new model is compared and reviewed like any other change."))
    return redirect(change)


@require_POST
def drop_replies(request: Request) -> HttpResponse:
    messages.success(
        request, _("Saved replies forgotten: %d.") % servers.drop_replies(actor=request.user)
    )
    return redirect("endpoints")
