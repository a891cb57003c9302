"""A release on trial beside the live one, and what to do with it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from skills_app.actions.releases import canary
from skills_app.analysis.differences import differences
from skills_app.queries import lookup
from skills_app.queries.catalogue import catalogue_of
from skills_app.queries.deployments import first_served, running_canary
from skills_app.queries.health import Traffic
from skills_app.queries.inbox import open_alerts
from skills_app.web.context import Labels
from skills_app.web.display.measures import RATE_NAMES, side_by_side
from skills_app.web.http import Request, number

_SKILLS_SHOWN = 10


def canary_page(request: Request) -> HttpResponse:
    trial = running_canary()
    if trial is None or trial.canary is None:
        return redirect("releases")
    start, _previous = first_served(trial.canary)
    releases = trial.release, trial.canary
    arms = [Traffic(start, release_number=release.number) for release in releases]
    live, tried = (arm.figures() for arm in arms)
    old, new = map(catalogue_of, releases)
    before, after = (arm.shares({*old.by_name, *new.by_name}) for arm in arms)
    edited, labels = {each.name for each in differences(old, new)}, Labels()
    moves = {name: abs((after[name].share or 0) - (before[name].share or 0)) for name in before}
    names = sorted(
        (name for name in moves if name in edited or moves[name]),
        key=lambda name: (name not in edited, -moves[name], name),
    )
    context = {
        "trial": trial,
        "start": start,
        "figures": [live, tried],
        "unplaced": Traffic(start, release_number=0).figures().turns,
        "rates": [
            side_by_side(str(label), str(meaning), live.rates[key], tried.rates[key])
            for key, (label, meaning) in RATE_NAMES.items()
        ],
        "shares": [
            side_by_side(
                labels.skill(name),
                _("edited in this release") * (name in edited),
                before[name],
                after[name],
            )
            for name in names[:_SKILLS_SHOWN]
        ],
        "alerts": open_alerts().filter(release=trial.canary),
    }
    return render(request, "releases/canary.html", context)


@require_POST
def set_share(request: Request, pk: int) -> HttpResponse:
    share = number(request.POST.get("share"))
    canary.set_share(lookup.release(pk), share, actor=request.user)
    return redirect("canary")


@require_POST
def promote(request: Request, pk: int) -> HttpResponse:
    canary.promote(lookup.release(pk), actor=request.user)
    messages.success(request, _("Release %d is live for everyone.") % pk)
    return redirect("release", pk)


@require_POST
def end_canary(request: Request, pk: int) -> HttpResponse:
    reason = request.POST.get("reason", "")
    canary.end_canary(lookup.release(pk), reason=reason, actor=request.user)
    messages.success(request, _("Rolled back. Nobody gets release %d any more.") % pk)
    return redirect("releases")
