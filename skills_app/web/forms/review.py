"""Asking for a review, giving one, and rolling back."""

from django import forms
from django.utils.translation import gettext_lazy as _

from skills_app.models import Verdict
from skills_app.web.forms.base import Text


class RequestForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=300)
    note = Text(
        label=_("What changed, and why?"),
        rows=3,
        help_text=_("Reviewers read this first, and it stays in the history."),
    )


class VerdictForm(forms.Form):
    verdict = forms.ChoiceField(choices=Verdict)
    comment = Text(label=_("Comment"), rows=3)
    # What the reviewer was looking at.
    digest = forms.CharField(required=False)
    run_id = forms.IntegerField(required=False)


class RollBackForm(forms.Form):
    reason = Text(label=_("Why are you rolling back?"), rows=3, required=True)
    seen_live = forms.IntegerField(widget=forms.HiddenInput)
