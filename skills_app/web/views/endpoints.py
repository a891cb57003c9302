"""Settings: model servers."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from skills_app.actions.admin import endpoints as servers
from skills_app.actions.admin.connection import try_connection
from skills_app.actions.guards import require_admin
from skills_app.models import Endpoint
from skills_app.queries import lookup
from skills_app.queries.catalogue import live_edition
from skills_app.queries.setup import endpoints, saved_reply_count
from skills_app.web.display.assistants import label_of, pick_assistant
from skills_app.web.forms.endpoints import EndpointForm
from skills_app.web.http import Request, posted, refusals_shown_on


def endpoint_list(request: Request) -> HttpResponse:
    require_admin(request.user)
    live = live_edition()
    rows = [
        (
            each,
            [
                label_of(assistant)
                for assistant in live.assistants
                if (assistant.router.endpoint, assistant.router.model) == (each.name, each.model)
            ],
        )
        for each in endpoints()
    ]
    context = {
        "rows": rows,
        "picker": pick_assistant(request, live),
        "replies": saved_reply_count(),
    }
    return render(request, "settings/endpoints.html", context)


def endpoint_page(request: Request, pk: int | None = None) -> HttpResponse:
    require_admin(request.user)
    saved = lookup.endpoint(pk) if pk else None
    context: dict[str, object] = {"stays": saved and servers.why_it_stays(saved)}
    form = EndpointForm(posted(request), instance=saved)
    if form.is_valid() and "test" in request.POST:
        trial = try_connection(form.instance, actor=request.user)
        context["tried"] = trial.decision
        if not trial.decision.error:
            typed = request.POST.copy()
            typed["api"] = trial.api
            form = EndpointForm(typed, instance=saved)
            context["api"] = Endpoint.Speaks(trial.api).label
    elif form.is_valid():
        with refusals_shown_on(form):
            servers.save_endpoint(form.instance, actor=request.user)
            return redirect("endpoints")
    return render(request, "settings/endpoint.html", context | {"form": form})


@require_POST
def delete_endpoint(request: Request, pk: int) -> HttpResponse:
    require_admin(request.user)
    servers.delete_endpoint(lookup.endpoint(pk), actor=request.user)
    messages.success(request, _("The server was removed."))
    return redirect("endpoints")


@require_POST
def use_endpoint(request: Request, pk: int) -> HttpResponse:
    require_admin(request.user)
    assistant = pick_assistant(request, live_edition()).name
    change = servers.use_endpoint(lookup.endpoint(pk), assistant, actor=request.user)
    messages.info(request, _("A new model is compared and reviewed like any other change."))
    return redirect(change)


@require_POST
def drop_replies(request: Request) -> HttpResponse:
    messages.success(
        request, _("Saved replies forgotten: %d.") % servers.drop_replies(actor=request.user)
    )
    return redirect("endpoints")
