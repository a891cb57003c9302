"""Signing in, and the ways to a first password."""

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from skills_app.actions.people import create_first_admin
from skills_app.queries.people import people
from skills_app.web.forms.settings import FirstAdminForm
from skills_app.web.http import posted, refusals_shown_on


def first_admin_token() -> str:
    """Good only while the console has no users, so it works once."""
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:40]


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponse:
    context = {"has_people": people().exists()}
    return LoginView.as_view(template_name="accounts/sign_in.html", extra_context=context)(request)  # type: ignore[return-value]


@login_not_required
@require_POST
def demo_sign_in(request: HttpRequest) -> HttpResponse:
    if not settings.DEMO:
        raise Http404
    login(
        request, get_object_or_404(people(), username=request.POST.get("username"), is_active=True)
    )
    wanted = request.POST.get("next", "")
    return redirect(
        wanted
        if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
        else "home"
    )


@login_not_required
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if people().exists() or not constant_time_compare(token, first_admin_token()):
        raise Http404
    form = FirstAdminForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            login(request, create_first_admin(form.save(commit=False)))
            return redirect("home")
    context = {
        "form": form,
        "title": _("Create the first admin"),
        "button": _("Create and sign in"),
    }
    return render(request, "accounts/form.html", context)


@never_cache
def session(request: HttpRequest) -> HttpResponse:
    """Asked before a form is sent, so that an expired sign-in never swallows what was typed."""
    return JsonResponse({"token": get_token(request)})
