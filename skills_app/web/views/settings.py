"""Settings: keys and rules."""

from collections import Counter

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from skills_app.actions.admin import setup
from skills_app.actions.guards import require_admin
from skills_app.actions.traffic import erasure
from skills_app.core.catalogue import MAIN
from skills_app.models.skills import STANDARD_NAMES
from skills_app.queries import lookup
from skills_app.queries.assistants import keyable_assistants
from skills_app.queries.catalogue import level_rows, live_edition
from skills_app.queries.changes import changes_to_levels
from skills_app.queries.reviewers import rules_in_force
from skills_app.queries.setup import keys
from skills_app.web.display.erasure import describe_erasure
from skills_app.web.forms.assistants import assistant_choices
from skills_app.web.forms.settings import EraseForm, KeyForm, RulesForm
from skills_app.web.http import Request, posted, refusals_shown_on
from skills_app.web.once import show_once, shown_once


@never_cache
def key_list(request: Request) -> HttpResponse:
    require_admin(request.user)
    assistants = keyable_assistants()
    form = KeyForm(posted(request), assistants.values(), request.GET.get("assistant", MAIN))
    if form.is_valid():
        with refusals_shown_on(form):
            secret = setup.create_key(actor=request.user, **form.cleaned_data)
            return show_once(request, request.path, secret=secret)
    labels = dict(assistant_choices(assistants.values()))
    # Whose a key is goes without saying while there is only `main`.
    rows = [
        (
            key,
            labels.get(key.assistant, key.assistant)
            if len(labels) > 1 or key.assistant != MAIN
            else "",
        )
        for key in keys()
    ]
    context = {"form": form, "keys": rows, **shown_once(request)}
    return render(request, "settings/keys.html", context)


@require_POST
def revoke_key(request: Request, pk: int) -> HttpResponse:
    setup.revoke_key(lookup.key(pk), actor=request.user)
    return redirect("keys")


def rules(request: Request) -> HttpResponse:
    require_admin(request.user)
    is_erasing = "user_id" in request.POST
    form = RulesForm(None if is_erasing else posted(request), instance=rules_in_force())
    erase = EraseForm(request.POST if is_erasing else None)
    if form.is_valid():
        with refusals_shown_on(form):
            setup.set_rules(actor=request.user, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("rules")
    if erase.is_valid():
        is_customer = erase.cleaned_data["kind"] != "conversation"
        act = erasure.erase_user if is_customer else erasure.erase_conversation
        with refusals_shown_on(erase):
            receipt = act(erase.cleaned_data["user_id"], actor=request.user)
            messages.success(request, describe_erasure(receipt))
            return redirect("rules")
    held = Counter(skill.permission.level for skill in live_edition().skills)
    context = {
        "form": form,
        "erase": erase,
        "levels": [(level, held[level.key]) for level in level_rows()],
        "standard": STANDARD_NAMES,
        "waiting": changes_to_levels(),
    }
    return render(request, "settings/rules.html", context)
