"""Skills that compete, and what to do about a pair."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from skills_app.actions.changes.changes import require_editor
from skills_app.actions.studies import overlaps
from skills_app.queries import lookup
from skills_app.queries.catalogue import live_edition
from skills_app.queries.overlaps import live_pair, offer_boundary
from skills_app.web.context import Labels
from skills_app.web.display.assistants import pick_assistant
from skills_app.web.display.overlap_map import draw_map
from skills_app.web.forms.skills import BoundaryForm
from skills_app.web.http import Request, go_back, page_of, posted, refusals_shown_on


def overlap_page(request: Request) -> HttpResponse:
    shows_dismissed, skill = "dismissed" in request.GET, request.GET.get("skill", "")
    picker = pick_assistant(request, live_edition(), skill)
    found, failure = overlaps.list_overlaps(
        picker.name, dismissed=shows_dismissed, skill=skill, actor=request.user
    )
    context = {
        "shows_dismissed": shows_dismissed,
        "picker": picker,
        "failure": failure,
        "page": page_of(request, found, 20),
        "map": draw_map(found, Labels()),
        "live_skills": list(live_edition().by_name),
    }
    return render(request, "overlaps/overlaps.html", context)


def boundary(request: Request, name: str, other: str) -> HttpResponse:
    require_editor(request.user)
    live, (first, second) = live_edition().by_name, live_pair(name, other)
    assistant = pick_assistant(request, live_edition(), name).name
    offered = offer_boundary(name, other, assistant, request.user)
    initial = dict(zip(("first", "second"), offered.lines, strict=True))
    form = BoundaryForm(posted(request), first, second, initial)
    if form.is_valid():
        lines = {first: form.cleaned_data["first"], second: form.cleaned_data["second"]}
        with refusals_shown_on(form):
            return redirect(overlaps.draw_boundary(first, second, lines, actor=request.user))
    return render(
        request,
        "overlaps/boundary.html",
        {"form": form, "skills": [live[name], live[other]], "taken": offered.taken},
    )


@require_POST
def dismiss(request: Request, name: str, other: str) -> HttpResponse:
    first, second = (lookup.skill(each) for each in (name, other))
    overlaps.set_dismissed(
        first, second, is_dismissed="undo" not in request.POST, actor=request.user
    )
    return go_back(request)
