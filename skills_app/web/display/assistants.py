"""Assistants in words: their names, their ways, and how a change or a release alters them."""

from collections.abc import Iterator
from typing import NamedTuple

from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from skills_app.analysis.assistants import Assistant, Edition
from skills_app.analysis.differences import assistant_differences
from skills_app.core.catalogue import MAIN, RouterSettings
from skills_app.web.context import Labels
from skills_app.web.display.diffs import Field, FieldDiff, diff_fields, router_fields
from skills_app.web.forms.router import RouterForm

WAYS = {
    "tools": gettext_lazy("It takes the list of skills, and its own model chooses"),
    "route": gettext_lazy("It asks the console which skill to use"),
}
# The router settings that an assistant which takes the tool list has no use for.
ROUTE_ONLY = ("style", "top_k", "examples_shown", "group_first", "min_confidence", "strong_score")


class AssistantDiff(NamedTuple):
    name: str
    heading: str
    is_new: bool
    is_removed: bool
    fields: list[FieldDiff]


class Picker(NamedTuple):
    """For `parts/assistant_tabs.html`, which shows nothing if there is one assistant."""

    name: str
    # Each assistant's name and label.
    choices: list[tuple[str, str]]

    @property
    def label(self) -> str:
        return dict(self.choices)[self.name]


def label_of(assistant: Assistant) -> str:
    return assistant.title or (_("Main assistant") if assistant.name == MAIN else assistant.name)


def pick_assistant(request: HttpRequest, edition: Edition, skill: str = "") -> Picker:
    """The assistant that the request names, or else the first, among those that have the skill."""
    offered = [a for a in edition.assistants if not skill or a.has(skill)] or edition.assistants[:1]
    choices = [(each.name, label_of(each)) for each in offered]
    asked = request.POST.get("assistant") or request.GET.get("assistant", "")
    return Picker(asked if asked in dict(choices) else choices[0][0], choices)


def settings_of(assistant: Assistant) -> list[tuple[Field, str]]:
    """The router settings that matter for its way and are set, each with its meaning."""
    meanings = {name: str(field.help_text) for name, field in RouterForm.base_fields.items()}
    fields = router_fields(assistant.router)
    if assistant.way == "tools":
        meanings["system_prompt"] = _("Its own system prompt, which tests send word for word.")
        meanings["model"] = (
            "" if assistant.router.model else _("It stands in until the assistant's own is set.")
        )
        fields = [field for field in fields if field.key not in ROUTE_ONLY]
    return [(field, meanings[field.key]) for field in fields if field.text]


def diff_assistants(old: Edition, new: Edition, labels: Labels) -> list[AssistantDiff]:
    is_alone, diffs = len(old.assistants) == len(new.assistants) == 1, []
    for name in assistant_differences(old, new):
        was, now = old.assistant(name), new.assistant(name)
        heading = _("Routing settings") if is_alone else label_of(now or was or Assistant())
        fields = diff_fields(_fields(was, labels), _fields(now, labels)) if now else []
        if now and not was:
            # Settings that a new assistant leaves at their defaults would bury those that it sets.
            usual = {
                each.key
                for each in set(router_fields(now.router)) & set(router_fields(RouterSettings()))
            }
            fields = [each for each in fields if each.key not in usual - {"model"}]
        diffs.append(AssistantDiff(name, heading, was is None, now is None, fields))
    return diffs


def _fields(assistant: Assistant | None, labels: Labels) -> Iterator[Field]:
    if assistant:
        chosen = "".join(f"{labels.skill(name)}\n" for name in assistant.skills or ())
        yield Field("title", _("Title"), assistant.title)
        yield Field("way", _("How it chooses a skill"), str(WAYS[assistant.way]))
        yield Field("skills", _("Skills"), _("All") if assistant.skills is None else chosen)
        yield from router_fields(assistant.router)
