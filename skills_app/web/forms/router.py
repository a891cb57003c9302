"""The routing settings that a change can set."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from skills_app.actions.changes.assistants import ADMIN_SETTINGS, router_faults
from skills_app.core.catalogue import ROUTER_BOUNDS, RouterSettings
from skills_app.models import Endpoint
from skills_app.models.setup import check_request_fields
from skills_app.web.forms.base import Text, is_same


class RequestFields(forms.JSONField):
    def __init__(self) -> None:
        super().__init__(
            label=_("Extra request fields"),
            required=False,
            help_text=_(
                'For engineers: JSON that is added to each request, such as {"temperature": 0}.'
            ),
            widget=forms.Textarea({"rows": 1, "class": "code"}),
        )

    def prepare_value(self, value: Any) -> Any:
        return super().prepare_value(value) if value else ""

    def clean(self, value: Any) -> dict[str, Any]:
        fields = super().clean(value) or {}
        check_request_fields(fields)
        return fields


def _share(name: str, label: Any, help_text: Any) -> forms.FloatField:
    return forms.FloatField(label=label, help_text=help_text, **ROUTER_BOUNDS[name])


class RouterForm(forms.Form):
    endpoint = forms.ChoiceField(label=_("Model server"), required=False)
    model = forms.CharField(label=_("Model"), required=False, **ROUTER_BOUNDS["model"])
    style = forms.ChoiceField(
        label=_("Style"),
        choices=Endpoint.Style,
        help_text=_("How a chat model is asked to choose."),
    )
    request_fields = RequestFields()
    system_prompt = Text(
        label=_("Instructions to the model"),
        rows=3,
        help_text=_("Leave empty for the standard ones."),
    )
    top_k = forms.IntegerField(
        label=_("Skills shown to the model"),
        help_text=_("Only the closest matches are shown. 0 shows them all."),
        **ROUTER_BOUNDS["top_k"],
    )
    examples_shown = forms.IntegerField(
        label=_("Examples shown for each skill"), **ROUTER_BOUNDS["examples_shown"]
    )
    group_first = forms.BooleanField(
        label=_("Pick a group first"),
        required=False,
        help_text=_("Shows the model only the group of the closest skill."),
    )
    plain_descriptions = forms.BooleanField(
        label=_("Use plainer descriptions"),
        required=False,
        help_text=_("For a small model: it reads a skill's plainer description, if there is one."),
    )
    embedder = forms.CharField(
        label=_("Embedder"),
        help_text=_(
            "What matches by meaning: a fastembed model, folder:PATH, openai:MODEL or none."
        ),
        **ROUTER_BOUNDS["embedder"],
    )
    embedder_endpoint = forms.ChoiceField(label=_("Embedder's server"), required=False)
    min_score = _share(
        "min_score",
        _("Weakest match to act on"),
        _("Below this, the built-in router chooses no skill."),
    )
    min_confidence = _share(
        "min_confidence",
        _("Least confidence to act on"),
        _("Below this, a model counts as unsure."),
    )
    strong_score = _share(
        "strong_score", _("A strong match"), _("An unsure model gives way to a match this strong.")
    )

    def __init__(self, data: QueryDict | None, settings: RouterSettings, *, is_admin: bool) -> None:
        super().__init__(data, initial=settings.model_dump())
        known = Endpoint.objects.values_list("name", flat=True)
        for name, blank in (
            ("endpoint", _("None: the built-in router")),
            ("embedder_endpoint", _("None")),
        ):
            names = dict.fromkeys(filter(None, [*known, self.initial[name]]))
            self.fields[name].choices = [("", blank), *zip(names, names, strict=True)]  # type: ignore[attr-defined]
        for name in ADMIN_SETTINGS:
            self.fields[name].disabled = not is_admin

    def clean(self) -> None:
        typed = self.cleaned_data
        if not typed.get("endpoint"):
            typed["model"] = ""
        if not self.errors:
            for name, fault in router_faults(RouterSettings(**typed), self.edits):
                self.add_error(name, fault)

    @property
    def edits(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if not is_same(value, self.initial[name])
        }
