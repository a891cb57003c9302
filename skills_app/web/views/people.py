"""Settings: people and teams."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from skills_app.actions.admin.accounts import make_password_link, reset_second_factor
from skills_app.actions.admin.people import save_owner, save_person
from skills_app.actions.guards import require_admin
from skills_app.models import User
from skills_app.queries import lookup
from skills_app.queries.people import ids_with_second_step, people_with_roles, teams
from skills_app.web.forms.settings import OwnerForm, PersonForm
from skills_app.web.http import Request, own_address, posted, refusals_shown_on
from skills_app.web.once import show_once, shown_once


@never_cache
def people_list(request: Request) -> HttpResponse:
    require_admin(request.user)
    if link := shown_once(request):
        has_provider = bool(settings.OIDC_PROVIDER_ID)
        return render(request, "settings/link.html", {**link, "has_provider": has_provider})
    context = {
        "people": people_with_roles(),
        "with_second_step": ids_with_second_step(),
        "owners": teams(),
    }
    return render(request, "settings/people.html", context)


def person_page(request: Request, pk: int | None = None) -> HttpResponse:
    require_admin(request.user)
    form = PersonForm(posted(request), instance=lookup.person(pk) if pk else None)
    if form.is_valid():
        with refusals_shown_on(form):
            person = save_person(form.instance, roles=form.roles, actor=request.user)
            return redirect("people") if pk or not person.is_active else _show_link(request, person)
    title = form.instance if pk else _("Add a person")
    return render(
        request, "form_page.html", {"form": form, "title": title, "back": reverse("people")}
    )


@require_POST
def password_link(request: Request, pk: int) -> HttpResponse:
    return _show_link(request, lookup.person(pk))


@require_POST
def second_step_off(request: Request, pk: int) -> HttpResponse:
    person = lookup.person(pk)
    reset_second_factor(person, actor=request.user)
    messages.success(request, _("%s can now sign in without a code.") % person)
    return redirect("people")


def owner_page(request: Request, pk: int | None = None) -> HttpResponse:
    require_admin(request.user)
    form = OwnerForm(posted(request), instance=lookup.owner(pk) if pk else None)
    if form.is_valid():
        save_owner(form.instance, actor=request.user)
        return redirect("new-skill" if request.GET.get("for") == "skill" else "people")
    title = _("Rename the team") if pk else _("Add a team")
    return render(
        request, "form_page.html", {"form": form, "title": title, "back": reverse("people")}
    )


def _show_link(request: Request, person: User) -> HttpResponse:
    link = own_address(request) + make_password_link(person, actor=request.user)
    whose = {"person": str(person), "username": person.username, "email": person.email}
    return show_once(request, reverse("people"), link=link, **whose)
