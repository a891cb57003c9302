"""Who is told what a check of a source found."""

from skills_app.actions.notifications.announce import announce
from skills_app.actions.notifications.audience import admins, editors_or_admins
from skills_app.actions.notifications.recipients import news
from skills_app.actions.releases.imports import Imported
from skills_app.models import Skill, Source, Topic, User

_MOST_SKILLS_TOLD = 20
# These go out by e-mail too, but are no `Topic`: only an admin can act on them.
_FOR_ADMINS = "sources"


def tell_of_source(source: Source, done: Imported, actor: User) -> None:
    if done.change and not (done.is_repeat or done.release):
        teams = set(done.change.drafts.values_list("skill__owner", flat=True))
        said = news("source_changed", source=source, change=done.change)
        path, to = done.change.get_absolute_url(), editors_or_admins(teams)
        announce(Topic.SOURCE_CHANGED, said, path, to=to, teams=teams, actor=actor)
    # No change holds these, since the owner's words stay.
    kept = [s.skill.name for s in done.plan.skills if s.status == "same" and s.said and s.offered]
    for skill in Skill.objects.filter(name__in=kept[:_MOST_SKILLS_TOLD]):
        said, teams = news("source_reworded", source=source, skill=skill), {skill.owner_id}
        path, to = skill.get_absolute_url(), editors_or_admins(teams)
        announce(Topic.SOURCE_CHANGED, said, path, to=to, teams=teams, actor=actor)
    if left_out := done.plan.left_out:
        announce(
            _FOR_ADMINS,
            news("source_left_out", source=source),
            source.get_absolute_url(),
            to=admins(),
            teams=None,
            once=[source.pk, [each.finding.data() for each in left_out]],
            actor=actor,
        )


def tell_of_failure(source: Source, actor: User) -> None:
    said, path = news("source_failed", source=source), source.get_absolute_url()
    announce(_FOR_ADMINS, said, path, to=admins(), teams=None, actor=actor)
