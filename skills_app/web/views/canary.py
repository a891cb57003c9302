"""A release on trial beside the live one, and what to do with it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from skills_app.actions.releases import canary
from skills_app.analysis.differences import differences
from skills_app.queries import lookup
from skills_app.queries.canary import trial_summary
from skills_app.queries.deployments import canary_edition
from skills_app.queries.health import alerts_about
from skills_app.web.context import Labels
from skills_app.web.display.assistants import pick_assistant
from skills_app.web.display.measures import RATE_NAMES, side_by_side
from skills_app.web.http import Request, number

_SKILLS_SHOWN = 10


def canary_page(request: Request) -> HttpResponse:
    picker = pick_assistant(request, canary_edition())
    trial = trial_summary(picker.name)
    if trial is None:
        return redirect("releases")
    live, tried = trial.live.figures, trial.canary.figures
    old, new = trial.live.catalogue, trial.canary.catalogue
    before, after = trial.live.shares, trial.canary.shares
    edited, labels = {each.name for each in differences(old, new)}, Labels()
    moves = {name: abs((after[name].share or 0) - (before[name].share or 0)) for name in before}
    names = sorted(
        (name for name in moves if name in edited or moves[name]),
        key=lambda name: (name not in edited, -moves[name], name),
    )
    context = {
        "trial": trial,
        "picker": picker,
        "figures": [live, tried],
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
        "alerts": alerts_about(release=trial.canary.release, assistant=picker.name),
    }
    return render(request, "canary/canary.html", context)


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
