"""The catalogue, and a skill's own page."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from skills_app.actions.changes import drafts
from skills_app.actions.changes.changes import change_for, open_change, propose_once, require_editor
from skills_app.actions.changes.skills import create_skill, describe_skill, require_editor_of
from skills_app.core.skill import Definition, Wording
from skills_app.core.text import has_chinese
from skills_app.queries import lookup
from skills_app.queries.access import edits_for, readable
from skills_app.queries.cases import (
    case_count,
)
from skills_app.queries.catalogue import level_rows, live_edition, live_release, live_version
from skills_app.queries.deployments import canary_version
from skills_app.queries.downloads import download
from skills_app.queries.exports import version_yaml
from skills_app.queries.ideas import open_drafts
from skills_app.queries.proposal import Proposal
from skills_app.queries.secrets import require_may_download
from skills_app.queries.skills import changes_to, find_skills, reports_about, versions_of
from skills_app.queries.starters import starter_skills
from skills_app.web.display.diffs import Describer
from skills_app.web.display.sources import source_of_skill
from skills_app.web.forms.assistants import assistant_choices
from skills_app.web.forms.skills import DescribeForm, NewSkillForm, SkillFilters
from skills_app.web.http import Request, filters_of, number, page_of, posted, refusals_shown_on


def skill_list(request: Request) -> HttpResponse:
    form = SkillFilters(request.GET)
    page = page_of(request, find_skills(**filters_of(form)))
    levels = {level.key: level for level in level_rows()}
    rows = [(each, levels[each.definition.level]) for each in page]
    live = live_release()
    is_empty = not (live or rows or request.GET)
    context = {"form": form, "page": page, "rows": rows, "live": live, "is_empty": is_empty}
    return render(request, "skills/list.html", context)


def skill_page(request: Request, name: str) -> HttpResponse:
    skill = lookup.skill(name)
    live, versions = live_version(skill), list(versions_of(skill))
    asked = next((each for each in versions if each.number == request.GET.get("version")), None)
    tried = canary_version(skill)
    shown = asked or live or tried or next(iter(versions), None)
    fields = Describer().fields(shown.definition) if shown else []
    edition = live_edition()
    context = {
        "skill": skill,
        "live": live,
        "has_several": len(edition.assistants) > 1,
        "assistants": assistant_choices(edition.having(name)),
        "tried": tried if tried != live else None,
        "shown": shown,
        "draft": None if shown else open_drafts(skill).first(),
        "history": list(zip(versions, [*versions[1:], None], strict=False)),
        "fields": [f for f in fields if f.text and f.key not in Wording.model_fields],
        "changes": changes_to(skill),
        "case_count": case_count(skill),
        "reports": [(each, None) for each in readable(request.user, reports_about(skill))[:5]],
        "is_theirs": edits_for(request.user, skill.owner),
        **source_of_skill(skill, live),
    }
    return render(request, "skills/skill.html", context)


def skill_diff(request: Request, name: str) -> HttpResponse:
    skill = lookup.skill(name)
    versions = {version.number: version for version in versions_of(skill)}
    old, new = (versions.get(request.GET.get(side, "")) for side in ("old", "new"))
    if old is None or new is None:
        raise Http404
    diffs = Describer().diff(old.definition, new.definition)
    context = {
        "skill": skill,
        "versions": versions.values(),
        "old": old,
        "new": new,
        "diffs": diffs,
    }
    return render(request, "skills/diff.html", context)


def download_version(request: Request, pk: int) -> HttpResponse:
    version = lookup.version(pk)
    require_may_download(request.user, version)
    return download(
        f"{version.skill.name}-{version.number}.yaml", "application/yaml", version_yaml(version)
    )


def new_skill(request: Request) -> HttpResponse:
    require_editor(request.user)
    copied = lookup.version_or_none(number(request.GET.get("copy")))
    source = copied or lookup.draft_or_none(number(request.GET.get("draft")))
    definition = Definition()
    initial: dict[str, Any] = {}
    # A starter's link names its language, so what it fills in never depends on who follows it.
    reads_chinese = not request.GET.get("start") and get_language() == "zh-hans"
    in_chinese = request.GET.get("in", "zh" if reads_chinese else "en") == "zh"
    starters = starter_skills(in_chinese=in_chinese).by_name
    if starter := starters.get(request.GET.get("start", "")):
        definition = starter.definition
        initial = {
            "title": starter.title,
            "name": starter.name,
            "summary": definition.wording.summary,
        }
    elif source and source.definition:
        definition = source.definition
        initial = {
            "title": _copy_title(str(source.skill)),
            "owner": source.skill.owner,
            "summary": definition.wording.summary,
        }
    initial["level"] = definition.level
    change = lookup.change_or_none(number(request.GET.get("change")))
    edition = Proposal(change).candidate if change else live_edition()
    form = NewSkillForm(posted(request), initial=initial, user=request.user, edition=edition)
    if form.is_valid():
        typed = form.cleaned_data
        wording = definition.wording.replace(summary=typed.pop("summary"))
        begun = definition.replace(wording=wording, level=typed.pop("level") or definition.level)
        with refusals_shown_on(form), transaction.atomic():
            change = change or open_change(typed["title"], actor=request.user)
            skill = create_skill(change, definition=begun, actor=request.user, **typed)
            return redirect("editor", change.pk, skill.name)
    return render(
        request,
        "skills/new.html",
        {"form": form, "source": source, "starter": starter}
        | {"starters": starters.values(), "in_chinese": in_chinese},
    )


def rename_skill(request: Request, name: str) -> HttpResponse:
    skill = lookup.skill(name)
    require_editor_of(skill.owner, request.user)
    initial = {"title": str(skill), "owner": skill.owner}
    form = DescribeForm(posted(request), initial=initial, skill=skill)
    if form.is_valid():
        if change := describe_skill(skill, actor=request.user, **form.cleaned_data):
            messages.info(request, _("It takes effect once this change is approved and published."))
            return redirect("review", change.pk)
        return redirect(skill)
    context = {
        "form": form,
        "title": _("Title and team of %s") % skill.name,
        "back": skill.get_absolute_url(),
    }
    return render(request, "form_page.html", context)


@require_POST
def edit_skill(request: Request, name: str) -> HttpResponse:
    skill = lookup.skill(name)
    return redirect("editor", change_for(skill, actor=request.user).pk, skill.name)


@require_POST
def retire_skill(request: Request, name: str) -> HttpResponse:
    skill = lookup.skill(name)
    retire = partial(drafts.retire, skill=skill, actor=request.user)
    change = propose_once(_("Retire %s") % skill, retire, actor=request.user)
    messages.info(
        request, _("It stays live until this change is compared, approved and published.")
    )
    return redirect(change)


@require_POST
def restore_version(request: Request, pk: int) -> HttpResponse:
    version = lookup.version(pk)
    restore = partial(drafts.restore, version=version, actor=request.user)
    return redirect(propose_once(_("Restore %s") % version, restore, actor=request.user))


def _copy_title(title: str) -> str:
    """A title goes into releases, so it keeps its own language and not the reader's."""
    return f"{title}（副本）" if has_chinese(title) else f"Copy of {title}"
