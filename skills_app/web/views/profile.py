"""A person's own settings."""

from allauth.mfa.utils import is_mfa_enabled
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _

from skills_app.actions.admin.accounts import save_profile
from skills_app.queries import lookup
from skills_app.web.forms.accounts import ProfileForm
from skills_app.web.http import Request, posted


def profile(request: Request) -> HttpResponse:
    form = ProfileForm(posted(request), instance=lookup.person(request.user.pk))
    if form.is_valid():
        save_profile(form.instance, actor=request.user)
        language = form.instance.language or translation.get_language_from_request(request)
        with translation.override(language):
            messages.success(request, _("Saved."))
        return redirect("profile")
    context = {"form": form, "has_second_factor": is_mfa_enabled(request.user)}
    return render(request, "accounts/profile.html", context)
