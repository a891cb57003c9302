"""Editing one skill within a change."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from skills_app.actions.changes.drafts import EditConflict, save_draft, working_definition
from skills_app.actions.guards import require_change_editor
from skills_app.actions.traffic.traces import try_conversation
from skills_app.analysis.reading import example_reach, given_to
from skills_app.core.conversation import Conversation
from skills_app.core.lint.errors import skill_errors
from skills_app.core.skill import Definition, Wording
from skills_app.core.skill import Skill as CoreSkill
from skills_app.models import Change, Skill
from skills_app.queries import lookup
from skills_app.queries.advice import advice_for
from skills_app.queries.catalogue import live_version
from skills_app.queries.proposal import Proposal
from skills_app.queries.tallies import day_at
from skills_app.web.display.assistants import label_of, pick_assistant
from skills_app.web.display.change_pages import change_context
from skills_app.web.display.diffs import Describer
from skills_app.web.display.given import describe_given, exactly_as_sent
from skills_app.web.forms.definition import DefinitionForm, SchemaForm
from skills_app.web.forms.traces import MessageForm
from skills_app.web.http import Request, posted, refusals_shown_on
from skills_app.web.views.runs import begin_comparison


def editor(request: Request, pk: int, name: str) -> HttpResponse:
    change, skill = _editable(request, pk, name)
    if not change.is_open and request.method != "POST":
        return redirect(change)
    saved, describer = working_definition(change, skill), Describer()
    others = {key: title for key, title in describer.titles.items() if key != name}
    form = DefinitionForm(posted(request), saved, others)
    context: dict[str, Any] = {"skill": skill, "form": form}
    if form.is_valid():
        saved = form.definition
        with refusals_shown_on(form):
            loaded = request.POST.get("overwrite") or form.cleaned_data["loaded"]
            try:
                save_draft(change, skill, saved, loaded=loaded, actor=request.user)
            except EditConflict as conflict:
                context |= {
                    "theirs": conflict.saved,
                    "overwrites": describer.diff(conflict.saved, saved),
                }
                raise
    proposal = Proposal(change)
    picker = pick_assistant(request, proposal.candidate, name)
    context |= {"picker": picker} | _preview(proposal, picker.name, skill, saved, describer)
    if request.headers.get("Accept") == "application/json":
        return _autosaved(request, form, context)
    if form.is_bound and not form.errors:
        then = request.POST.get("then")
        if then == "compare":
            return begin_comparison(request, change)
        if then == "change":
            return redirect(change)
        page, anchor = "schema" if then == "schema" else "editor", form.said_under or None
        return redirect(reverse(page, args=[pk, name], query=request.GET, fragment=anchor))
    return render(
        request, "editor/editor.html", change_context(request, proposal, "edit") | context
    )


def edit_schema(request: Request, pk: int, name: str) -> HttpResponse:
    change, skill = _editable(request, pk, name)
    saved = working_definition(change, skill)
    form = SchemaForm(posted(request), saved)
    if form.is_valid():
        with refusals_shown_on(form):
            definition = saved.replace(parameters=form.cleaned_data["schema"])
            save_draft(
                change, skill, definition, loaded=form.cleaned_data["loaded"], actor=request.user
            )
            return redirect(reverse("editor", args=[pk, name], query=request.GET))
    return render(
        request, "form_page.html", {"form": form, "title": skill, "back": change.get_absolute_url()}
    )


@require_POST
def try_message(request: Request, pk: int) -> HttpResponse:
    change, form = lookup.change(pk), MessageForm(request.POST)
    tries = []
    if form.is_valid():
        conversation = Conversation.of(form.cleaned_data["message"], day_at(timezone.now()))
        proposal = Proposal(change)
        assistant = pick_assistant(request, proposal.candidate).name
        is_live = proposal.release and proposal.live.assistant(assistant)
        tries = [
            try_conversation(conversation, assistant=assistant, change=arm, actor=request.user)
            for arm in ([None, change] if is_live else [change])
        ]
    return render(request, "editor/tried.html", {"form": form, "tries": tries})


def _editable(request: Request, pk: int, name: str) -> tuple[Change, Skill]:
    change = lookup.change(pk)
    require_change_editor(change, request.user)
    return change, lookup.skill(name)


def _preview(
    proposal: Proposal, assistant: str, skill: Skill, definition: Definition, describer: Describer
) -> dict[str, Any]:
    live, edited = live_version(skill), CoreSkill(name=skill.name, definition=definition)
    was = edited.replace(definition=live.definition) if live else edited
    catalogue = proposal.candidate.catalogue_for(assistant)
    before, given = given_to(catalogue, was), given_to(catalogue, edited)
    reach = example_reach(proposal.candidate, skill.name)
    parts = describe_given(before, given)
    has_all_examples = given[1:] == (definition.examples, definition.negative_examples)
    shown = {*Wording.model_fields, *(["examples"] if has_all_examples else [])}
    return {
        "live": live,
        "given": parts,
        "sent": exactly_as_sent(given),
        "is_plain": given.tool.description != definition.description,
        "has_more_examples": catalogue.way == "route" and not has_all_examples,
        "reach": reach,
        "reached": ", ".join(map(label_of, reach.reached)),
        "missed": ", ".join(map(label_of, reach.missed)),
        "diffs": [
            d
            for d in describer.diff(was.definition, definition)
            if d.key not in shown and not d.technical
        ],
        "errors": list(skill_errors(edited)),
        "advice": advice_for(proposal, assistant, edited),
    }


def _autosaved(request: Request, form: DefinitionForm, context: dict[str, Any]) -> HttpResponse:
    return JsonResponse(
        {
            "loaded": None if form.errors or not form.is_bound else form.definition.digest,
            "problems": list(form.problems()),
            "notice": render_to_string("editor/notice.html", context, request),
            "advice": render_to_string("editor/advice.html", context, request),
            "preview": render_to_string("editor/preview.html", context, request),
        }
    )
