"""Widening, promoting and ending a canary. `publish` begins one."""

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.guards import Refused, audit, lock_catalogue, require
from skills_app.actions.notifications.recipients import tell_of_promotion, tell_of_rollback
from skills_app.actions.releases.going_live import go_live
from skills_app.actions.releases.secrets import refuse_secrets_in
from skills_app.actions.runs.runs import repeat_stale_runs
from skills_app.actions.traffic.report_checks import try_reports_later
from skills_app.models import Deployment, Release, User
from skills_app.queries.access import can_roll_back
from skills_app.queries.audit import what_moved


def require_canary_keeper(actor: User) -> None:
    require(can_roll_back(actor), _("Only reviewers and admins can release to a share."))


def check_share(share: int) -> None:
    if not 1 <= share <= 99:
        raise Refused("share", _("The share has to be from 1 to 99 in 100."))


@transaction.atomic
def set_share(canary: Release, share: int, *, actor: User) -> None:
    now = _lock_canary(canary, actor)
    check_share(share)
    if share > now.share:
        refuse_secrets_in(canary)
    if share != now.share:
        Deployment.objects.create(
            release_id=now.release_id, canary=canary, share=share, actor=actor
        )
        audit(actor, "set_share", canary, before={"share": now.share}, after={"share": share})


@transaction.atomic
def promote(canary: Release, *, actor: User) -> None:
    now = _lock_canary(canary, actor)
    refuse_secrets_in(canary)
    go_live(canary, actor)
    try_reports_later(canary, actor)
    before, after = what_moved(now.release, canary)
    before["share"], after["share"] = now.share, 100
    audit(actor, "promote", canary, before=before, after=after)
    tell_of_promotion(now.release, canary, actor)
    repeat_stale_runs(actor)


@transaction.atomic
def end_canary(canary: Release, *, reason: str, actor: User) -> None:
    now = _lock_canary(canary, actor)
    if not reason.strip():
        raise Refused("no_reason", _("Say why you are rolling back."))
    Deployment.objects.create(
        release_id=now.release_id, actor=actor, is_rollback=True, reason=reason
    )
    record_end(canary, now.share, now.release, reason, actor)


def record_end(canary: Release, share: int, live: Release, reason: str, actor: User) -> None:
    """Audits that a trial was rolled back, leaving `live` to everyone, and tells its teams."""
    before, after = what_moved(canary, live)
    before["share"], after["share"] = share, 0
    audit(actor, "end_canary", canary, before=before, after=after | {"reason": reason})
    tell_of_rollback(canary, live, actor, was_canary=True)


def _lock_canary(canary: Release, actor: User) -> Deployment:
    require_canary_keeper(actor)
    lock_catalogue()
    now = Deployment.objects.first()
    if now is None or now.canary_id != canary.pk:
        raise Refused("moved", _("Release %d is no longer on trial.") % canary.pk)
    return now
