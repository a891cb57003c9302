"""The routing settings that a change can set."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from skills_app.actions.changes.assistants import ADMIN_SETTINGS, router_faults
from skills_app.core.catalogue import ROUTER_BOUNDS, RouterSettings
from skills_app.core.embedders import ACCURATE_ENGLISH, MANY_LANGUAGES, QUICK_ENGLISH
from skills_app.models import Endpoint
from skills_app.models.setup import check_request_fields
from skills_app.web.forms.base import Text, is_same

# Each one's name, its label, and what tells it from the others.
EMBEDDERS = (
    (QUICK_ENGLISH, _("Quick English"), _("Suits most assistants. A download of 90 MB.")),
    (ACCURATE_ENGLISH, _("More accurate English"), _("Several times slower. 440 MB.")),
    (
        MANY_LANGUAGES,
        _("Many languages"),
        _("About 50, with Chinese. Messages and skills can be in different ones. 240 MB."),
    ),
)
_OFFERED = {name for name, _label, _about in EMBEDDERS}


class EmbedderChoice(forms.Widget):
    template_name = "forms/embedder.html"
    use_fieldset = True

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"offered": EMBEDDERS}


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
        required=False,
        widget=EmbedderChoice,
        template_name="forms/embedder_field.html",  # type: ignore[call-arg]
        help_text=_("The small model that matches messages to skills by meaning."),
        **ROUTER_BOUNDS["embedder"],
    )
    other_embedder = forms.CharField(
        label=_("Embedder's name"),
        required=False,
        help_text=_("A fastembed model, folder:PATH, openai:MODEL or none."),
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
        self.initial["other_embedder"] = "" if settings.embedder in _OFFERED else settings.embedder
        known = Endpoint.objects.values_list("name", flat=True)
        for name, blank in (
            ("endpoint", _("None: the built-in router")),
            ("embedder_endpoint", _("None")),
        ):
            names = dict.fromkeys(filter(None, [*known, self.initial[name]]))
            self.fields[name].choices = [("", blank), *zip(names, names, strict=True)]  # type: ignore[attr-defined]
        for name in (*ADMIN_SETTINGS, "other_embedder"):
            self.fields[name].disabled = not is_admin

    def clean(self) -> None:
        typed = self.cleaned_data
        other = typed.pop("other_embedder", "")
        # A name that was just typed counts over the choice above it, which cannot be unticked.
        if other and (other != self.initial["other_embedder"] or not typed.get("embedder")):
            typed["embedder"] = other
        if typed.get("embedder") == "":
            self.add_error("embedder", _("Choose an embedder."))
        if not typed.get("endpoint"):
            typed["model"] = ""
        if not self.errors:
            for name, fault in router_faults(RouterSettings(**typed), self.edits):
                self.add_error(name, fault)

    def visible_fields(self) -> list[forms.BoundField]:
        return [field for field in super().visible_fields() if field not in self.folded_fields]

    @property
    def folded_fields(self) -> list[forms.BoundField]:
        """Shown under the choice of embedder."""
        return [self["other_embedder"], self["embedder_endpoint"]]

    @property
    def is_unfolded(self) -> bool:
        return any(field.value() or field.errors for field in self.folded_fields)

    @property
    def edits(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if not is_same(value, self.initial[name])
        }
