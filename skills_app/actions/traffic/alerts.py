"""Watching each new release for skills that lose their share of traffic."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from skills_app.actions.guards import audit, require
from skills_app.actions.notifications.recipients import tell_of_alert
from skills_app.analysis.health import has_dropped
from skills_app.jobs.places import right_of_way
from skills_app.models import Alert, Release, Skill, User
from skills_app.queries.access import edits_for, reviews_for
from skills_app.queries.catalogue import catalogue_of, edition_of, file_of
from skills_app.queries.deployments import first_served, served_releases
from skills_app.queries.health import Traffic

# A release is watched for this long, and set beside this much of the time before it.
_WATCH = timedelta(days=7)


def raise_alerts() -> None:
    for release in served_releases():
        start, previous = first_served(release)
        if previous and timezone.now() - start < _WATCH:
            for assistant in edition_of(release).catalogues:
                _compare(assistant, previous, release, start - _WATCH)
            standing = Alert.objects.filter(release=release, dismissed=False)
            for alert in standing.select_related("skill"):
                tell_of_alert(alert)


def _compare(assistant: str, previous: Release, release: Release, since: datetime) -> None:
    old, new = file_of(previous, assistant), file_of(release, assistant)
    if old is None or new is None:
        return
    names = set(catalogue_of(release, assistant).by_name)
    before, after = (
        Traffic(since, snapshot=each.snapshot_id, assistant=assistant).shares(names)
        for each in (old, new)
    )
    dropped = []
    for name in names:
        right_of_way.give()
        dropped += [name] if has_dropped(before[name], after[name]) else []
    Alert.objects.bulk_create(
        [
            Alert(
                skill=skill,
                assistant=assistant,
                release=release,
                previous=previous,
                before=before[skill.name],
                after=after[skill.name],
            )
            for skill in Skill.objects.filter(name__in=dropped)
        ],
        update_conflicts=True,
        unique_fields=["skill", "release", "assistant"],
        update_fields=["before", "after"],
    )


@transaction.atomic
def dismiss_alert(alert: Alert, *, actor: User) -> None:
    team = alert.skill.owner
    require(
        edits_for(actor, team) or reviews_for(actor, team),
        _("Only the skill's team can dismiss this."),
    )
    alert.dismissed = True
    alert.save(update_fields=["dismissed"])
    audit(
        actor,
        "dismiss_alert",
        alert,
        after={"release": alert.release_id, "skills": [alert.skill.name]},
    )
