"""Test ideas and the pre-launch checklist for one skill."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from skills_app.actions.changes.cases import require_case_author
from skills_app.actions.changes.changes import change_for
from skills_app.actions.guards import require_change_editor
from skills_app.actions.studies.ideas import accept_ideas, ask_for_ideas
from skills_app.analysis.ideas.checklist import REFUSED, TIMED_OUT, Line
from skills_app.models import Change, Skill
from skills_app.queries import lookup
from skills_app.queries.access import can_edit_change, can_propose
from skills_app.queries.ideas import Setting, edition_holding, on_offer, open_drafts, setting_of
from skills_app.web.context import Labels
from skills_app.web.display.assistants import pick_assistant
from skills_app.web.forms.ideas import IdeasForm
from skills_app.web.http import Request, posted


def ideas_page(request: Request, name: str) -> HttpResponse:
    require_case_author(request.user)
    skill = lookup.skill(name)
    picker = pick_assistant(request, edition_holding(skill), name)
    setting, sent = setting_of(skill, picker.name), posted(request)
    if setting and sent and sent.get("reply") in (REFUSED, TIMED_OUT):
        return _to_reply(request, skill, setting.change, str(sent["reply"]))
    if sent is not None and "add" not in sent:
        ask_for_ideas(skill, picker.name, actor=request.user)
        return redirect(request.get_full_path())
    if setting is None:
        return render(request, "ideas/ideas.html", {"skill": skill})
    # No redirect follows, which would undo the other rows' choices. Sent twice, it adds nothing.
    if sent:
        _accept(request, IdeasForm(sent, on_offer(skill, setting).all, _titles(setting)), setting)
    offer = on_offer(skill, setting)
    form = IdeasForm(None, offer.all, _titles(setting), initial=request.POST.dict())
    rows = [form.rows[idea.key] for idea in offer.ideas]
    context = {
        "skill": skill,
        "picker": picker,
        "setting": setting,
        "study": offer.study,
        "found": offer.found,
        "paraphrases": [row for row in rows if row.idea.kind == "paraphrase"],
        "near_misses": [row for row in rows if row.idea.kind == "near_miss"],
        "lines": [_shown(line, skill, setting, form) for line in offer.lines],
        "left": sum(line.state in ("open", "unknown") for line in offer.lines),
        "can_write": can_edit_change(request.user, setting.change)
        if setting.change
        else can_propose(request.user),
    }
    return render(request, "ideas/ideas.html", context)


def _titles(setting: Setting) -> dict[str, str]:
    return {
        name: title for name, title in Labels().titles.items() if name in setting.catalogue.by_name
    }


def _accept(request: Request, form: IdeasForm, setting: Setting) -> None:
    if not form.is_valid():
        messages.error(request, _("Nothing was added. Choose again where each should go."))
    elif added := accept_ideas(form.cases(), setting, actor=request.user):
        said = ngettext("%d test message was added.", "%d test messages were added.", added)
        messages.success(request, said % added)
    elif form.data.get("add") or any(name.startswith("tick-") for name in form.data):
        messages.info(request, _("Nothing was added: it exists already, or is no longer on offer."))
    else:
        messages.info(request, _("Tick the ideas that you want first."))


def _to_reply(request: Request, skill: Skill, change: Change | None, code: str) -> HttpResponse:
    change = change or change_for(skill, actor=request.user)
    require_change_editor(change, request.user)
    return redirect(f"{reverse('editor', args=[change.pk, skill.name])}#id_reply_{code}")


def _shown(line: Line, skill: Skill, setting: Setting, form: IdeasForm) -> dict[str, Any]:
    shown: dict[str, Any] = {"line": line, "row": line.idea and form.rows[line.idea.key]}
    if line.check == "clash":
        shown["about"] = line.about and Labels().skill(line.about)
    elif line.check in ("missing", "malformed"):
        shown["about"] = setting.catalogue.by_name[skill.name].definition.label_of(line.about)
    elif line.state == "open":
        written = (
            draft.change
            for draft in open_drafts(skill)
            if draft.definition and draft.definition.error_replies.get(line.about)
        )
        shown["written_in"] = next(written, None)
    return shown
