"""Checking what an assistant's conversations show of its set-up."""

from collections.abc import Mapping, Sequence

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from skills_app.core.catalogue import ROUTER_BOUNDS
from skills_app.queries.observed import Observed
from skills_app.web.display.assistants import WAYS
from skills_app.web.forms.base import Text


class SetUpForm(forms.Form):
    way = forms.ChoiceField(
        label=_("How it chooses a skill"), choices=list(WAYS.items()), widget=forms.RadioSelect
    )
    model = forms.CharField(label=_("Model"), required=False, **ROUTER_BOUNDS["model"])
    endpoint = forms.ChoiceField(label=_("Which server runs this model?"), required=False)
    system_prompt = Text(label=_("System prompt"), rows=8, strip=False)
    skills = forms.MultipleChoiceField(label=_("Skills"), widget=forms.CheckboxSelectMultiple)

    def __init__(
        self,
        data: QueryDict | None,
        found: Observed,
        titles: Mapping[str, str],
        servers: Sequence[str],
    ) -> None:
        ticked = list(titles if found.skills is None else found.skills)
        super().__init__(data, initial=found._asdict() | {"skills": ticked})
        self._found, self._all = found, set(titles)
        self.fields["endpoint"].choices = [("", _("Choose…")), *((n, n) for n in servers)]  # type: ignore[attr-defined]
        self.fields["skills"].choices = list(titles.items())  # type: ignore[attr-defined]
        for name in found.not_shown:
            self.fields[name].help_text = _("Its conversations do not say. Ask its engineer.")
        if found.is_prompt_altered:
            self.fields["system_prompt"].help_text = _(
                "Words that differ between conversations are shown as […], and what looks personal "
                "is made up. You can write a made-up example in each gap."
            )
        elif "system_prompt" not in found.not_shown:
            self.fields["system_prompt"].help_text = _(
                "Everyone here can read it, so check that it names no customer."
            )

    def clean_skills(self) -> list[str] | None:
        """With all of them ticked, it goes on to get new skills too, unless it had a chosen set."""
        ticked: list[str] = self.cleaned_data["skills"]
        return None if set(ticked) == self._all and self._found.skills is None else ticked
