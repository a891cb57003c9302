"""Building a test set: starting the job, confirming what it found, and typing what it could not."""

from collections import defaultdict
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from skills_app.actions.changes.cases import require_case_author
from skills_app.actions.guards import Refused
from skills_app.actions.traffic import offers
from skills_app.actions.traffic.ideas import build_test_set, require_setting
from skills_app.analysis.ideas.order import DOUBTFUL
from skills_app.analysis.ideas.protection import Protection
from skills_app.core.catalogue import Catalogue
from skills_app.models import Skill
from skills_app.queries import lookup
from skills_app.queries.coverage import count_protected, protection_of, short_skills
from skills_app.queries.ideas import Setting, edition_holding, setting_of
from skills_app.queries.offers import (
    default_server,
    last_answered,
    question_for,
    usable_traffic,
    waiting_questions,
    with_words,
)
from skills_app.queries.studies import IDEAS
from skills_app.web.context import Labels
from skills_app.web.display.assistants import Picker, pick_assistant
from skills_app.web.forms.ideas import BuildForm, OtherSkillForm, TypedForm
from skills_app.web.http import Request, number, posted, refusals_shown_on


class _Scope(NamedTuple):
    """An assistant, and perhaps just one of its skills."""

    picker: Picker
    skill: Skill | None

    @property
    def query(self) -> str:
        assistant = self.picker.name if len(self.picker.choices) > 1 else ""
        given = {"assistant": assistant, "skill": self.skill.name if self.skill else ""}
        query = urlencode({name: value for name, value in given.items() if value})
        return query and f"?{query}"


def build(request: Request) -> HttpResponse:
    scope = _scope(request)
    assistant, skill = scope.picker.name, scope.skill
    server = default_server(edition_holding(skill).catalogue_for(assistant))
    form = BuildForm(posted(request), initial={"server": server})
    if form.is_valid():
        build_test_set(assistant, form.cleaned_data["server"], skill, actor=request.user)
        return redirect(reverse("build-tests") + scope.query)
    study, found = IDEAS.latest(assistant, skill=skill)
    context = {
        "scope": scope,
        "picker": scope.picker,
        "build_form": form,
        "has_server": server is not None,
        "has_traffic": usable_traffic(assistant).exists(),
        "study": study,
        "found": found,
    }
    if setting := setting_of(skill, assistant):
        context |= _next(request, scope, setting)
    return render(request, "ideas/build.html", context)


@require_POST
def answer(request: Request) -> HttpResponse:
    scope = _scope(request)
    setting = require_setting(scope.skill, scope.picker.name)
    again, trouble, said = request.POST.get("undo", ""), "", ""
    try:
        if again:
            offers.undo_answer(scope.picker.name, again, actor=request.user)
            said = _("Undone. Here it is again.")
        else:
            again = request.POST.get("question", "")
            said = _answer(request, setting, again)
    except Refused as refusal:
        trouble = str(refusal)
    if not request.htmx:
        messages.add_message(request, messages.ERROR if trouble else messages.INFO, trouble or said)
        return redirect(reverse("build-tests") + scope.query)
    context = _next(request, scope, setting, again)
    if context["asked"]:
        offers.note_shown(context["asked"].key, actor=request.user)
    return render(request, "ideas/next.html", context | {"said": said, "trouble": trouble})


def type_messages(request: Request) -> HttpResponse:
    scope = _scope(request)
    setting = require_setting(scope.skill, scope.picker.name)
    form = TypedForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            skill, count = lookup.skill(request.POST.get("for", "")), len(form.messages)
            offers.add_typed(skill, form.messages, actor=request.user)
            messages.success(request, _added(count, str(skill)))
            if scope.skill:
                return redirect(reverse("build-tests") + scope.query)
            return redirect(request.get_full_path())
    context = _prompt(request, scope, setting.catalogue, protection_of(setting.catalogue))
    context |= {"typed": form, "scope": scope}
    return render(request, "ideas/type.html", context | {"picker": scope.picker})


def _scope(request: Request) -> _Scope:
    require_case_author(request.user)
    name = request.GET.get("skill", "")
    skill = lookup.skill(name) if name else None
    return _Scope(pick_assistant(request, edition_holding(skill), name), skill)


def _answer(request: Request, setting: Setting, question: str) -> str:
    sent = request.POST
    label = "" if "skip" in sent else sent.get("label") or sent.get("other", "")
    if not label and "skip" not in sent:
        raise Refused("no_label", _("Choose the skill that should answer."))
    ticked = set(map(number, sent.getlist("ticked")))
    added, existing = offers.answer(setting, question, label, ticked, actor=request.user)
    there = ngettext(
        "%d was a test message already, and stays as it is.",
        "%d were test messages already, and stay as they are.",
        existing,
    )
    parts = [added and _added(added, Labels().skill(label)), existing and there % existing]
    return " ".join(part for part in parts if isinstance(part, str)) or _("Skipped.")


def _added(count: int, skill: str) -> str:
    return ngettext(
        "%(count)d test message added for “%(skill)s”.",
        "%(count)d test messages added for “%(skill)s”.",
        count,
    ) % {"count": count, "skill": skill}


def _next(request: Request, scope: _Scope, setting: Setting, again: str = "") -> dict[str, Any]:
    """The question to ask, which is `again` if that waits. With none left, a skill to type for."""
    catalogue, name = setting.catalogue, scope.skill.name if scope.skill else ""
    waiting, protection = waiting_questions(catalogue, name), protection_of(catalogue)
    question = next((each for each in waiting if each.key == again), None)
    question = question or question_for(request.user, waiting, protection)
    on_offer = {each.label for each in waiting}
    context = {
        "scope": scope,
        "setting": setting,
        "asked": None,
        "waiting": sum(each.size for each in waiting),
        "protected": count_protected(catalogue, protection),
        "skill_count": len(catalogue.skills),
        "unoffered": sum(bool(protection[n].lacks) for n in catalogue.by_name.keys() - on_offer),
        "last": last_answered(request.user, catalogue.assistant),
    }
    if question is None:
        return context | _prompt(request, scope, catalogue, protection) | {"typed": TypedForm(None)}
    titles = {key: title for key, title in Labels().titles.items() if key in catalogue.by_name}
    return context | {
        "asked": with_words(question, catalogue),
        "is_doubtful": question.doubt > DOUBTFUL,
        "offered": catalogue.by_name.get(question.label),
        "other_form": OtherSkillForm(titles),
    }


def _prompt(
    request: Request, scope: _Scope, catalogue: Catalogue, protection: defaultdict[str, Protection]
) -> dict[str, Any]:
    """The skill to type messages for. `?skip=` counts those that were passed over."""
    skipped, short = number(request.GET.get("skip")), short_skills(catalogue, protection)
    left = [scope.skill.name] if scope.skill else short[skipped:]
    skill = catalogue.by_name.get(request.POST.get("for") or next(iter(left), ""))
    _study, found = IDEAS.latest(catalogue.assistant)
    closest = found.closest.get(skill.name) if found and skill else None
    return {
        "prompted": skill,
        "closest": closest and closest.is_close and catalogue.by_name.get(closest.name),
        "held": protection[skill.name].cases if skill else 0,
        "short": len(short),
        "skipped": skipped,
        "protected": count_protected(catalogue, protection),
        "skill_count": len(catalogue.skills),
    }
