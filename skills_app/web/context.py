"""What every page can use."""

from functools import cached_property
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from skills_app.analysis.assistants import Edition
from skills_app.core.case import ASK_BACK, Case
from skills_app.core.decision import Decision
from skills_app.core.skill import NO_SKILL, Definition
from skills_app.models import User
from skills_app.queries import access
from skills_app.queries.catalogue import live_edition
from skills_app.queries.skills import skill_titles
from skills_app.web.display.guide import guide_for
from skills_app.web.display.unread import Unread


class Labels:
    """Skills by the titles that people know, read at most once a page."""

    @cached_property
    def _every_title(self) -> dict[str, str]:
        return skill_titles(discarded=True) | {NO_SKILL: _("No skill"), ASK_BACK: _("Ask back")}

    @cached_property
    def titles(self) -> dict[str, str]:
        """Without new skills that were discarded."""
        return skill_titles()

    def skill(self, name: str) -> str:
        return self._every_title.get(name, name)

    def detail(self, skill: str, name: str) -> str:
        """By its title in the live release."""
        held = self._live.by_name.get(skill)
        return (held.definition if held else Definition()).label_of(name)

    @cached_property
    def _live(self) -> Edition:
        return live_edition()

    def expected(self, case: Case) -> str:
        labels = [*map(self.skill, case.skills), *([_("Ask back")] if case.ask_back else [])]
        joint = _(" and ") if case.kind == "multi-intent" else _(" or ")
        return joint.join(labels) or _("No skill")

    def chosen(self, decision: Decision) -> str:
        if decision.outcome == "error":
            return _("No answer")
        if decision.outcome == "clarify":
            return _("Ask back")
        return _(" and ").join(self.skill(call.skill) for call in decision.calls) or _("No skill")


class Section(NamedTuple):
    label: str
    url: str
    is_current: bool


def _sections(path: str, user: User) -> list[list[Section]]:
    """In groups: changing skills, watching them at work, and running the console."""
    reads_traces, is_admin = access.can_report(user), access.is_admin(user)
    # Each with the first parts of the paths that belong to it.
    groups = [
        [(_("Home"), "home", [""], True)],
        [
            (_("Skills"), "skills", ["skills", "new-skill", "import", "overlaps"], True),
            (_("Test messages"), "cases", ["cases"], True),
            (_("Changes"), "changes", ["changes", "runs"], True),
            (_("Releases"), "releases", ["releases"], True),
        ],
        [
            (_("Conversations"), "traces", ["traces", "reports", "sentences"], reads_traces),
            (_("Health"), "health", ["health"], reads_traces),
            (_("Playground"), "playground", ["playground"], reads_traces),
        ],
        [
            (_("Audit record"), "audit", ["audit"], is_admin),
            (_("Settings"), "settings", ["settings"], is_admin or access.can_propose(user)),
        ],
    ]
    return [
        [
            Section(label, reverse(page), path.split("/")[1] in parts)
            for label, page, parts, is_shown in group
            if is_shown
        ]
        for group in groups
    ]


def for_every_page(request: HttpRequest) -> dict[str, Any]:
    context = {"labels": Labels(), "is_demo": settings.DEMO}
    user = getattr(request, "user", None)
    if isinstance(user, User):
        context["sections"] = _sections(request.path_info, user)
        context["own_guide"] = guide_for(user)
        context["unread"] = Unread(user)
        context["may"] = {
            "administer": access.is_admin(user),
            "propose": access.can_propose(user),
            "add_cases": access.can_add_cases(user),
            "read_traces": access.can_report(user),
            "roll_back": access.can_roll_back(user),
        }
    return context
