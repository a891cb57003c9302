"""The two sides of a contest, and their prices."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from skills_app.analysis.tuning.contest import Side

SIDES = ("a", "b")
WORDINGS = {"normal": _("Normal descriptions"), "plain": _("Plainer descriptions")}


def chooser_name(side: Side) -> str:
    if not side.model:
        return gettext("The built-in router")
    return gettext("%(model)s on %(server)s") % {"model": side.model, "server": side.endpoint}


class ContestForm(forms.Form):
    afresh = forms.BooleanField(
        label=_("Ask again for answers that are saved"),
        required=False,
        help_text=_("A saved answer costs nothing, but cannot be timed."),
    )

    def __init__(
        self,
        data: QueryDict | None,
        choosers: Mapping[str, Side],
        sides: Sequence[Side],
        *,
        is_admin: bool,
    ) -> None:
        """It opens on `sides`, as far as this person may choose them."""
        super().__init__(data)
        self._choosers = choosers
        notes = {"change": _("in this change"), "live": _("live")}
        choices = [
            (key, chooser_name(side) + (f" ({notes[key]})" if key in notes else ""))
            for key, side in choosers.items()
        ]
        for key, side in zip(SIDES, sides, strict=True):
            same = [name for name, each in choosers.items() if each == side.chooser]
            near = [name for name, each in choosers.items() if each.endpoint == side.endpoint]
            self.fields[f"{key}_chooser"] = forms.ChoiceField(
                label=_("Who chooses the skill"),
                choices=choices,
                initial=next(iter(same or near), None),
                error_messages={"invalid_choice": _("That model is not on offer. Ask an admin.")},
            )
            if is_admin:
                self.fields[f"{key}_model"] = forms.CharField(
                    label=_("Another model on that server"),
                    required=False,
                    max_length=200,
                    initial=side.model if near and not same else "",
                )
            self.fields[f"{key}_wording"] = forms.ChoiceField(
                label=_("What it reads"),
                choices=WORDINGS,
                initial="plain" if side.plain_descriptions else "normal",
            )

    def clean(self) -> None:
        for key in SIDES:
            chooser = self._choosers.get(self.cleaned_data.get(f"{key}_chooser", ""))
            if chooser and not chooser.model and self.cleaned_data.get(f"{key}_model"):
                self.add_error(f"{key}_model", _("Choose the server that runs this model."))

    @property
    def columns(self) -> list[list[forms.BoundField]]:
        return [[field for field in self if field.name.startswith(f"{key}_")] for key in SIDES]

    def side(self, key: str) -> Side:
        typed = self.cleaned_data
        chooser = self._choosers[typed[f"{key}_chooser"]]
        return chooser.replace(
            model=typed.get(f"{key}_model") or chooser.model,
            plain_descriptions=typed[f"{key}_wording"] == "plain",
        )


class PriceForm(forms.Form):
    """Prices change and differ by contract, so they are given when looking and never stored."""

    def __init__(self, data: QueryDict, sides: tuple[Side, Side]) -> None:
        super().__init__(data)
        labels: dict[str, Any] = {"input": _("%s: tokens read"), "output": _("%s: tokens written")}
        for key, side in zip(SIDES, sides, strict=True):
            for part, label in labels.items() if side.model else ():
                self.fields[f"{key}_{part}"] = forms.FloatField(
                    label=label % key.upper(), required=False, min_value=0, max_value=10**9
                )

    def prices(self, key: str) -> tuple[float, float] | None:
        """None unless both are given."""
        self.is_valid()
        read, written = (self.cleaned_data.get(f"{key}_{part}") for part in ("input", "output"))
        return None if read is None or written is None else (read, written)
