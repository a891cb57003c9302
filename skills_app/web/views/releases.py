"""Releases: their differences, their files, and going back to one."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from skills_app.actions.releases.publish import require_roll_back, roll_back
from skills_app.analysis.differences import differences
from skills_app.core.catalogue import MAIN
from skills_app.formats.skills.export import export_notes
from skills_app.models import Release
from skills_app.queries import lookup
from skills_app.queries.catalogue import (
    catalogue_of,
    edition_of,
    live_release,
    numbers_besides,
    release_headings,
    rollbacks,
)
from skills_app.queries.changes import changes_in
from skills_app.queries.deployments import first_served, running_canary, undone_releases
from skills_app.queries.downloads import download
from skills_app.queries.exports import export_release
from skills_app.queries.secrets import require_may_download
from skills_app.web.display.assistants import diff_assistants, pick_assistant
from skills_app.web.display.diffs import Describer
from skills_app.web.forms.assistants import assistant_choices
from skills_app.web.forms.review import RollBackForm
from skills_app.web.http import Request, number, page_of, posted, refusals_shown_on

_FORMATS = {
    "yaml": gettext_lazy("YAML, as one file"),
    "yaml-folders": gettext_lazy("YAML, as a folder for each skill"),
    "skill-md": gettext_lazy("SKILL.md folders"),
    "openai": gettext_lazy("OpenAI tools"),
    "anthropic": gettext_lazy("Anthropic tools"),
    "mcp": gettext_lazy("MCP tools"),
}


def release_list(request: Request) -> HttpResponse:
    live = live_release()
    context = {
        "page": page_of(request, release_headings()),
        "live": live,
        "before": first_served(live)[1] if live else None,
        "trial": running_canary(),
        "undone": undone_releases(),
        "rollbacks": rollbacks()[:10],
    }
    return render(request, "releases/list.html", context)


def release_page(request: Request, pk: int) -> HttpResponse:
    release = lookup.release(pk)
    asked = lookup.release_or_none(number(request.GET.get("against")))
    against = asked or first_served(release)[1]
    context = {
        "release": release,
        "live": live_release(),
        "trial": running_canary(),
        "undone": undone_releases(),
        "against": against,
        "others": numbers_besides(release),
        "changes": changes_in(release),
        "assistants": assistant_choices(edition_of(release).assistants),
        "skill_count": len(edition_of(release).skills),
    }
    return render(
        request, "releases/release.html", context | _differences(request, against, release)
    )


def export_page(request: Request, pk: int) -> HttpResponse:
    release = lookup.release(pk)
    picker = pick_assistant(request, edition_of(release))
    catalogue = catalogue_of(release, picker.name)
    formats = [(key, label, export_notes(catalogue, key)) for key, label in _FORMATS.items()]
    context = {"release": release, "formats": formats, "picker": picker}
    return render(request, "releases/export.html", context)


def download_release(request: Request, pk: int, form: str) -> HttpResponse:
    if form not in _FORMATS:
        raise Http404
    release = lookup.release(pk)
    require_may_download(request.user, release)
    assistant = lookup.assistant(edition_of(release), request.GET.get("assistant", MAIN)).name
    exported = export_release(release, assistant, form)
    name = f"release-{pk}" + ("" if assistant == MAIN else f"-{assistant}")
    name += "" if form == "yaml" else f"-{form}"
    return download(f"{name}.{exported.suffix}", exported.content_type, exported.as_one_file())


def roll_back_page(request: Request, pk: int) -> HttpResponse:
    require_roll_back(request.user)
    release, live = lookup.release(pk), live_release()
    if live is None or live == release:
        return redirect(release)
    form = RollBackForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            roll_back(release, actor=request.user, **form.cleaned_data)
            messages.success(request, _("Release %d is live again.") % pk)
            return redirect("releases")
    context = {"form": form, "release": release, "live": live, "trial": running_canary()}
    return render(
        request, "releases/roll_back.html", context | _differences(request, live, release)
    )


def _differences(request: Request, old: Release | None, new: Release) -> dict[str, Any]:
    before, after, describer = edition_of(old), edition_of(new), Describer()
    page = page_of(request, differences(before, after), 25)
    return {
        "page": page,
        "skill_diffs": [describer.diff_skills(each) for each in page],
        "assistant_diffs": diff_assistants(before, after, describer),
    }
