"""The assistants under Settings, and adding, editing and removing one in a change."""

from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from skills_app.actions.changes import assistants
from skills_app.actions.changes.changes import open_change, propose_once, require_editor
from skills_app.actions.changes.first_way import state_way
from skills_app.actions.guards import require_admin, require_change_editor
from skills_app.analysis.languages import needs_many_languages
from skills_app.core.catalogue import MAIN
from skills_app.models import Change
from skills_app.queries import lookup
from skills_app.queries.access import is_admin
from skills_app.queries.assistants import changes_to_assistant, keys_of
from skills_app.queries.catalogue import live_edition
from skills_app.queries.proposal import Proposal
from skills_app.web.display.assistants import (
    ROUTE_ONLY,
    WAYS,
    label_of,
    pick_assistant,
    settings_of,
)
from skills_app.web.display.change_pages import change_context
from skills_app.web.forms.assistants import AssistantForm, WayForm
from skills_app.web.forms.router import RouterForm
from skills_app.web.http import Request, go_back, number, posted, refusals_shown_on


def assistant_list(request: Request) -> HttpResponse:
    """With one assistant, this is its page."""
    live = live_edition()
    if len(live.assistants) == 1 or request.method == "POST":
        return assistant_page(request, MAIN)
    rows = [
        (each, label_of(each), WAYS[each.way], len(live.catalogue_for(each.name).skills))
        for each in live.assistants
    ]
    return render(request, "settings/assistants.html", {"rows": rows})


def assistant_page(request: Request, assistant: str) -> HttpResponse:
    live = live_edition()
    held, is_alone = lookup.assistant(live, assistant), len(live.assistants) == 1
    if request.method == "POST":
        title = _("Routing settings") if is_alone else _("Settings of %s") % label_of(held)
        return _to_settings(open_change(title, actor=request.user), assistant)
    context = {
        "held": held,
        "label": label_of(held),
        "way": WAYS[held.way],
        "is_alone": is_alone,
        "is_main": assistant == MAIN,
        "skills": live.catalogue_for(assistant).skills,
        "fields": settings_of(held),
        "changes": changes_to_assistant(assistant),
        "keys": keys_of(assistant) if is_admin(request.user) else (),
    }
    return render(request, "settings/assistant.html", context)


def new_assistant(request: Request) -> HttpResponse:
    require_editor(request.user)
    change = lookup.change_or_none(number(request.GET.get("change")))
    edition = Proposal(change).candidate if change else live_edition()
    form = AssistantForm(posted(request), edition, None)
    if form.is_valid():
        name, title = form.cleaned_data["name"], form.cleaned_data["title"]

        def add(held: Change) -> None:
            assistants.set_assistant(held, name, actor=request.user, **form.edits)

        with refusals_shown_on(form):
            assistants.require_free_name(name, edition)
            if change:
                add(change)
            else:
                change = propose_once(_("Add the assistant %s") % title, add, actor=request.user)
            return _to_settings(change, name)
    back = change.get_absolute_url() if change else reverse("settings")
    return render(request, "settings/new_assistant.html", {"form": form, "back": back})


def edit_assistant(request: Request, pk: int) -> HttpResponse:
    proposal = Proposal(lookup.change(pk))
    require_change_editor(change := proposal.change, request.user)
    picker = pick_assistant(request, edition := proposal.candidate)
    # Not the picker's fallback: what was typed for one assistant must never be saved to another.
    held = lookup.assistant(edition, request.GET.get("assistant") or picker.name)
    own = AssistantForm(posted(request), edition, held)
    form = RouterForm(posted(request), held.router, is_admin=is_admin(request.user))
    form.fields["system_prompt"].help_text = _(
        "If its own model chooses, give the assistant's system prompt word for word. If the "
        "console chooses, you can leave this empty."
    )
    if own.is_valid() and form.is_valid():
        with refusals_shown_on(form):
            assistants.set_assistant(
                change, held.name, router=form.edits, actor=request.user, **own.edits
            )
            return redirect(change)
    context = {
        "own": own,
        "form": form,
        "picker": picker,
        "route_only": ROUTE_ONLY,
        "needs_many_languages": needs_many_languages(
            edition.catalogue_for(held.name), proposal.messages()
        ),
        "is_main": held.name == MAIN,
    }
    return render(
        request, "changes/router.html", change_context(request, proposal, "edit") | context
    )


@require_POST
def propose_removing(request: Request, assistant: str) -> HttpResponse:
    label = label_of(lookup.assistant(live_edition(), assistant))
    remove = partial(assistants.remove_assistant, name=assistant, actor=request.user)
    change = propose_once(_("Remove the assistant %s") % label, remove, actor=request.user)
    messages.info(
        request, _("It stays live until this change is compared, approved and published.")
    )
    return redirect(change)


@require_POST
def remove_in_change(request: Request, pk: int, assistant: str) -> HttpResponse:
    assistants.remove_assistant(change := lookup.change(pk), assistant, actor=request.user)
    return redirect(change)


@require_POST
def drop_edit(request: Request, pk: int, assistant: str) -> HttpResponse:
    assistants.drop_assistant_edit(change := lookup.change(pk), assistant, actor=request.user)
    return redirect(change)


@require_POST
def answer_way(request: Request) -> HttpResponse:
    require_admin(request.user)
    form = WayForm(request.POST)
    if not form.is_valid():
        messages.error(request, _("Choose one of the two ways."))
    elif change := state_way(form.cleaned_data["way"], actor=request.user):
        messages.info(request, _("It takes effect once this change is approved and published."))
        return redirect(change)
    else:
        messages.success(request, _("Saved."))
    return go_back(request)


def _to_settings(change: Change, assistant: str) -> HttpResponse:
    query = "" if assistant == MAIN else f"?assistant={assistant}"
    return redirect(reverse("router", args=[change.pk]) + query)
