"""Settings: permission levels."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from skills_app.actions.changes.levels import delete_level, save_level
from skills_app.actions.guards import require_admin
from skills_app.queries import lookup
from skills_app.web.forms.settings import LevelForm
from skills_app.web.http import Request, posted, refusals_shown_on

_NEW = {"rank": 40, "approvals": 1, "confirm": True}


def level_page(request: Request, pk: int | None = None) -> HttpResponse:
    require_admin(request.user)
    level = lookup.level(pk) if pk else None
    title = str(level) if level else _("Add a level")
    form = LevelForm(posted(request), instance=level, initial=None if level else _NEW)
    if form.is_valid():
        with refusals_shown_on(form):
            if change := save_level(form.instance, actor=request.user):
                said = _("Live skills have this level, so its new rules wait for a review.")
                messages.info(request, said)
                return redirect(change)
            return redirect("rules")
    context = {"form": form, "title": title, "back": reverse("rules")}
    return render(request, "form_page.html", context)


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    delete_level(lookup.level(pk), actor=request.user)
    return redirect("rules")
