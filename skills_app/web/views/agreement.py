"""Measuring an assistant's agreement, and setting it up from its conversations."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from skills_app.actions.guards import require_admin
from skills_app.actions.traffic.agreement import measure_agreement
from skills_app.actions.traffic.set_up import set_up
from skills_app.queries import lookup
from skills_app.queries.catalogue import live_edition
from skills_app.queries.changes import open_change_or_none
from skills_app.queries.observed import observed
from skills_app.queries.setup import endpoints
from skills_app.web.display.assistants import label_of
from skills_app.web.forms.set_up import SetUpForm
from skills_app.web.http import Request, go_back, number, posted, refusals_shown_on


@require_POST
def measure(request: Request, assistant: str) -> HttpResponse:
    change = lookup.change_or_none(number(request.POST.get("change")))
    measure_agreement(assistant, change, actor=request.user)
    return go_back(request)


@never_cache
def set_up_page(request: Request, assistant: str) -> HttpResponse:
    """What its conversations show and then, with `change`, the agreement that this gives."""
    require_admin(request.user)
    edition = live_edition()
    live = edition.assistant(assistant)
    if live is None:
        raise Http404
    context: dict[str, object] = {"assistant": assistant, "label": label_of(live)}
    if change := open_change_or_none(number(request.GET.get("change"))):
        context["change"] = change
    elif found := observed(live):
        titles = {skill.name: skill.title or skill.name for skill in edition.skills}
        servers = [each.name for each in endpoints()]
        form = SetUpForm(posted(request), found, titles, servers)
        if form.is_valid():
            with refusals_shown_on(form):
                change = set_up(assistant, actor=request.user, **form.cleaned_data)
                return redirect(f"{request.path}?change={change.pk}")
        context |= {"found": found, "form": form, "has_servers": bool(servers)}
    return render(request, "traces/set_up.html", context)
