"""Signing in, and the ways to a first password."""

from allauth.account import views as allauth
from allauth.socialaccount.adapter import get_adapter
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from skills_app.actions.admin.people import create_first_admin
from skills_app.queries import lookup
from skills_app.queries.people import people
from skills_app.web.adapters import no_single_sign_on
from skills_app.web.forms.accounts import FirstAdminForm, ForgottenPasswordForm, SignInForm
from skills_app.web.http import posted, refusals_shown_on


def first_admin_token() -> str:
    """Good only while the console has no users, so it works once."""
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:40]


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponse:
    context = {
        "has_people": people().exists(),
        "has_provider": bool(settings.OIDC_PROVIDER_ID),
        "can_reset": _can_mail_links(),
        "next": _next_page(request),
    }
    view = allauth.LoginView.as_view(
        template_name="accounts/sign_in.html", form_class=SignInForm, extra_context=context
    )
    return view(request)  # type: ignore[no-any-return]


@login_not_required
def start_single_sign_on(request: HttpRequest) -> HttpResponse:
    """A link, not a form, since the content security policy keeps forms on this site."""
    if not settings.OIDC_PROVIDER_ID:
        raise Http404
    provider = get_adapter().get_provider(request, settings.OIDC_PROVIDER_ID)
    try:
        return provider.redirect(request, "login", _next_page(request))  # type: ignore[no-any-return]
    except (OSError, KeyError) as error:
        return no_single_sign_on(request, error)


@login_not_required
def forgotten_password(request: HttpRequest) -> HttpResponse:
    if not _can_mail_links():
        raise Http404
    context = {"title": _("Forgot your password?"), "button": _("Send me a link")}
    view = allauth.PasswordResetView.as_view(
        template_name="accounts/form.html", form_class=ForgottenPasswordForm, extra_context=context
    )
    return view(request)  # type: ignore[no-any-return]


@login_not_required
def link_sent(request: HttpRequest) -> HttpResponse:
    messages.info(request, _("If that address belongs to someone here, a link is on its way."))
    return redirect("account_login")


@login_not_required
@require_POST
def demo_sign_in(request: HttpRequest) -> HttpResponse:
    if not settings.DEMO:
        raise Http404
    login(request, lookup.person_named(request.POST.get("username", "")))
    return redirect(_next_page(request))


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


def _next_page(request: HttpRequest) -> str:
    wanted = request.POST.get("next") or request.GET.get("next", "")
    return wanted if wanted[:1] == "/" and url_has_allowed_host_and_scheme(wanted, None) else "/"


def _can_mail_links() -> bool:
    return bool(settings.SENDS_EMAIL and settings.CONSOLE_URL)
