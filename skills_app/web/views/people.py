"""Settings: people and teams."""

from django.contrib.auth.tokens import default_token_generator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from skills_app.actions.people import note_password_link, save_owner, save_person
from skills_app.actions.rules import require_admin
from skills_app.models import Owner, User
from skills_app.queries.people import people
from skills_app.web.forms.settings import OwnerForm, PersonForm
from skills_app.web.http import Request, own_address, posted, refusals_shown_on


def people_list(request: Request) -> HttpResponse:
    require_admin(request.user)
    context = {
        "people": people().prefetch_related("memberships__owner"),
        "owners": Owner.objects.all(),
    }
    return render(request, "settings/people.html", context)


def person_page(request: Request, pk: int | None = None) -> HttpResponse:
    require_admin(request.user)
    form = PersonForm(posted(request), instance=get_object_or_404(people(), pk=pk) if pk else None)
    if form.is_valid():
        with refusals_shown_on(form):
            person = save_person(form.instance, roles=form.roles, actor=request.user)
            return redirect("people") if pk else _link_page(request, person)
    title = form.instance if pk else _("Add a person")
    return render(
        request, "form_page.html", {"form": form, "title": title, "back": reverse("people")}
    )


@require_POST
def password_link(request: Request, pk: int) -> HttpResponse:
    return _link_page(request, get_object_or_404(people(), pk=pk))


def owner_page(request: Request, pk: int | None = None) -> HttpResponse:
    require_admin(request.user)
    form = OwnerForm(posted(request), instance=get_object_or_404(Owner, pk=pk) if pk else None)
    if form.is_valid():
        save_owner(form.instance, actor=request.user)
        return redirect("people")
    title = _("Rename the team") if pk else _("Add a team")
    return render(
        request, "form_page.html", {"form": form, "title": title, "back": reverse("people")}
    )


@never_cache
def _link_page(request: Request, person: User) -> HttpResponse:
    note_password_link(person, actor=request.user)
    parts = [
        urlsafe_base64_encode(str(person.pk).encode()),
        default_token_generator.make_token(person),
    ]
    link = own_address(request) + reverse("set-password", args=parts)
    return render(request, "settings/link.html", {"person": person, "link": link})
