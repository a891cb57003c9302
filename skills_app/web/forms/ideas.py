"""Ticking test ideas, and saying where each should go."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from skills_app.analysis.ideas.idea import Idea
from skills_app.core.case import ASK_BACK, Case
from skills_app.core.skill import NO_SKILL
from skills_app.web.forms.base import SkillChoice


class Row(NamedTuple):
    idea: Idea
    tick: forms.BoundField
    expected: forms.BoundField


class IdeasForm(forms.Form):
    """Only keys come from the browser, so no typed message can pass for a generated one."""

    def __init__(
        self,
        data: QueryDict | None,
        ideas: Iterable[Idea],
        titles: Mapping[str, str],
        initial: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(data, initial=initial)
        offered = {
            **titles,
            NO_SKILL: _("(No skill should answer)"),
            ASK_BACK: _("(The assistant should ask back)"),
        }
        self.rows: dict[str, Row] = {}
        for idea in ideas:
            tick, expected = f"tick-{idea.key}", f"expected-{idea.key}"
            choice = SkillChoice(label=_("Should go to"), initial=idea.expected)
            choice.offer(offered)
            self.fields |= {tick: forms.BooleanField(required=False), expected: choice}
            self.rows[idea.key] = Row(idea, self[tick], self[expected])

    def cases(self) -> list[Case]:
        """The one whose own button was pressed, or else those that are ticked."""
        typed, only = self.cleaned_data, self.data.get("add")
        return [
            row.idea.case(typed[row.expected.name])
            for key, row in self.rows.items()
            if (key == only if only else typed[row.tick.name])
        ]
