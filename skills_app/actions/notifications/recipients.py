"""Who is told of what. Only names and numbers go out: a comment may quote a customer."""

from collections import Counter, defaultdict
from collections.abc import Collection

from django.db.models import Q
from django.urls import reverse
from django.utils.text import Truncator

from skills_app.actions.notifications.announce import announce
from skills_app.actions.notifications.audience import (
    active_people,
    admins,
    members_of,
    members_or_admins,
    teams_affected,
    teams_between,
    worked_on,
)
from skills_app.analysis.assistants import Edition
from skills_app.analysis.differences import assistant_differences
from skills_app.analysis.masking import mask
from skills_app.core.finding import Finding
from skills_app.core.text import storable
from skills_app.models import (
    Alert,
    Change,
    ChangeState,
    Owner,
    Release,
    Report,
    Review,
    Role,
    Skill,
    User,
    Verdict,
)
from skills_app.models.notifications import Topic
from skills_app.queries.approvers import shortage_of
from skills_app.queries.catalogue import edition_of
from skills_app.queries.change_sides import sides_of
from skills_app.queries.evidence import evidence_for, last_finished_run
from skills_app.queries.proposal import Proposal, Standing
from skills_app.queries.reviewers import is_team, may_self_approve

_LONGEST_NAME = 120
_SKILLS_NAMED = 5


def tell_of_comparison(change: Change) -> None:
    """Tell whom a change in review now concerns, since an edit may have brought in a team.

    Nobody is told of a draft, since trying a wording out is nobody else's business. Safe to repeat.
    """
    if current := Change.objects.filter(pk=change.pk, state=ChangeState.REVIEW).first():
        tell_of_review_wanted(Proposal(current), current.author)


def tell_of_review_wanted(proposal: Proposal, actor: User) -> None:
    _tell_reviewers(proposal, actor)
    _tell_neighbours(proposal)
    _tell_of_shortage(proposal)


def tell_of_shortages() -> None:
    """After somebody has left or lost a role. Safe to repeat."""
    standing = Standing()
    for change in Change.objects.filter(state=ChangeState.REVIEW):
        _tell_of_shortage(Proposal(change, standing))


def _tell_of_shortage(proposal: Proposal) -> None:
    """Tell the admins of a change in review that too few people could approve."""
    if shortage := shortage_of(proposal, evidence_for(proposal)):
        announce(
            Topic.REVIEW_WANTED,
            news("too_few_approvers", change=proposal.change),
            reverse("review", args=[proposal.change.pk]),
            to=admins() if is_team() else (),
            teams=(),
            once=[proposal.change.pk, "too few", *shortage],
            actor=None,
        )


def _tell_reviewers(proposal: Proposal, actor: User) -> None:
    """Ask for a review, once for each content, team list and round.

    Admins stand in for a team with no reviewer.
    """
    change, teams = proposal.change, teams_affected(proposal)
    able = active_people()
    if not may_self_approve():
        able = able.exclude(changes=change)
    void = Q(verdict=Verdict.APPROVE) & ~Q(change_digest=proposal.digest)
    rounds = change.reviews.filter(Q(verdict=Verdict.SEND_BACK) | void).count()
    announce(
        Topic.REVIEW_WANTED,
        _naming(news("review_wanted", who=actor, change=change), proposal.live, proposal.candidate),
        reverse("review", args=[change.pk]),
        to=members_or_admins(teams, able, [Role.REVIEWER]),
        teams=None if change.assistants else teams,
        once=[change.pk, proposal.content_digest, sorted(teams or ()), rounds],
        actor=actor,
    )


def _tell_neighbours(proposal: Proposal) -> None:
    """Tell the teams whose skills the change leaves alone, yet takes messages from."""
    change, run = proposal.change, last_finished_run(proposal.change)
    if not (run and run.summary) or run.fingerprint.change != proposal.content_digest:
        return
    lost: Counter[str] = Counter()
    for flow in run.summary.flows:
        lost[flow.source] += flow.broken
    losers = Skill.objects.filter(name__in=list(+lost)).exclude(drafts__change=change)
    by_team = defaultdict(list)
    for skill in sorted(losers.select_related("owner"), key=lambda each: -lost[each.name]):
        by_team[skill.owner].append(skill)
    for team, skills in by_team.items():
        names = [*map(str, skills[:_SKILLS_NAMED]), *["…"] * (len(skills) > _SKILLS_NAMED)]
        count = sum(lost[skill.name] for skill in skills)
        announce(
            Topic.TAKES_MESSAGES,
            news("takes_messages", change=change, skills=", ".join(names), team=team, count=count),
            reverse("review", args=[change.pk]),
            to=members_of([team.pk], active_people().exclude(changes=change)),
            teams=[team.pk],
            once=[change.pk, sorted(skill.pk for skill in skills)],
            actor=None,
        )


def tell_of_verdict(proposal: Proposal, review: Review) -> None:
    change = proposal.change
    code = "approved" if review.verdict == Verdict.APPROVE else "sent_back"
    announce(
        Topic.DECIDED,
        news(code, who=review.author, change=change),
        reverse("review", args=[change.pk]),
        to=active_people().filter(changes=change),
        teams=None if change.assistants else teams_affected(proposal),
        actor=review.author,
    )


def tell_of_comment(proposal: Proposal, review: Review) -> None:
    """Tell the authors and all who have spoken, and of an author's comment the reviewers asked."""
    change, teams = proposal.change, teams_affected(proposal)
    taking_part = Q(changes=change) | Q(pk__in=change.reviews.values("author"))
    readers = list(active_people().filter(taking_part))
    if change.state == ChangeState.REVIEW and change.contributors.contains(review.author):
        readers += members_or_admins(
            teams, active_people().exclude(changes=change), [Role.REVIEWER]
        )
    announce(
        Topic.COMMENTED,
        news("commented", who=review.author, change=change),
        reverse("review", args=[change.pk]),
        to=readers,
        teams=None if change.assistants else teams,
        actor=review.author,
    )


def tell_of_publishing(
    change: Change, affected: Collection[Owner], share: int | None, actor: User
) -> None:
    teams = None if change.assistants else {owner.pk for owner in affected} or None
    facts = {"who": actor, "change": change, "release": change.release_id}
    code = "published" if change.made_release else "applied"
    said = news("on_trial", share=share, **facts) if share else news(code, **facts)
    announce(
        Topic.PUBLISHED,
        _naming(said, *sides_of(Proposal(change))),
        reverse("release", args=[change.release_id])
        if change.made_release
        else reverse("review", args=[change.pk]),
        to=[*members_of(teams, active_people()), *worked_on(Change.objects.filter(pk=change.pk))],
        teams=teams,
        actor=actor,
    )


def tell_of_promotion(old: Release, canary: Release, actor: User) -> None:
    teams = teams_between(old, canary)
    announce(
        Topic.PUBLISHED,
        _naming(
            news("promoted", who=actor, release=canary.number), edition_of(old), edition_of(canary)
        ),
        canary.get_absolute_url(),
        to=[*members_of(teams, active_people()), *worked_on(canary.changes.all())],
        teams=teams,
        actor=actor,
    )


def tell_of_rollback(undone: Release, live: Release, actor: User, *, was_canary: bool) -> None:
    teams = teams_between(undone, live)
    between = Q(release=undone) | Q(release__gt=live.number, release__lt=undone.number)
    changes = Change.objects.filter(between, made_release=True)
    code = "trial_ended" if was_canary else "rolled_back"
    said = news(code, who=actor, undone=undone.number, release=live.number)
    announce(
        Topic.ROLLED_BACK,
        _naming(said, edition_of(undone), edition_of(live)),
        reverse("releases"),
        to=[*members_of(teams, active_people()), *worked_on(changes), *admins()],
        teams=teams,
        actor=actor,
    )


def tell_of_report(report: Report, expected: str) -> None:
    skill = Skill.objects.filter(name=expected).first()
    code = "wrong_details" if report.wrong_details else "misrouted"
    code = "service_failed" if report.is_service else code
    teams = set(report.owners.values_list("pk", flat=True))
    announce(
        Topic.REPORTED,
        news(code, who=report.author, skill=skill) if skill else news("misused", who=report.author),
        # The conversation may expire before this is read, but its report stays.
        report.get_absolute_url(),
        to=members_or_admins(teams, active_people(), [Role.EDITOR]) if teams else admins(),
        teams=teams,
        actor=report.author,
    )


def tell_of_fix(report: Report, live: Release, *, holds: bool) -> None:
    """Tell a report's author that live puts it right, or no longer does."""
    _tell_reporter(report, "report_fixed" if holds else "report_back", None, release=live.number)


def tell_of_closing(report: Report, actor: User) -> None:
    _tell_reporter(report, "report_closed", actor, closer=actor)


def _tell_reporter(report: Report, code: str, actor: User | None, **facts: object) -> None:
    announce(
        Topic.REPORT_SETTLED,
        news(code, report=report.pk, who=report.author, **facts),
        report.get_absolute_url(),
        to=[report.author],
        teams=set(report.owners.values_list("pk", flat=True)),
        actor=actor,
    )


def tell_of_alert(alert: Alert) -> None:
    teams = [alert.skill.owner_id]
    before, after = (f"{rate.share or 0:.1%}" for rate in (alert.before, alert.after))
    releases = {"previous": alert.previous_id, "release": alert.release_id}
    announce(
        Topic.HEALTH_ALERT,
        news("health_alert", skill=alert.skill, before=before, after=after, **releases),
        reverse("skill-health", args=[alert.skill.name], query={"assistant": alert.assistant}),
        to=members_or_admins(teams, active_people(), Role.values),
        teams=teams,
        once=[alert.skill_id, alert.release_id],
        actor=None,
    )


def news(code: str, **args: object) -> Finding:
    """What to announce, with each name on one short line and any personal data in it hidden."""
    return Finding(
        code=f"news_{code}",
        args={key: arg if isinstance(arg, int) else _line(str(arg)) for key, arg in args.items()},
    )


def _naming(said: Finding, old: Edition, new: Edition) -> Finding:
    """Add the assistants that were added, altered or removed, where there are several."""
    titles = {each.name: each.title or each.name for each in (*old.assistants, *new.assistants)}
    moved = ", ".join(titles[name] for name in assistant_differences(old, new))
    if len(titles) == 1 or not moved:
        return said
    return Finding(code=f"{said.code}_assistants", args=said.args | {"assistants": _line(moved)})


def _line(name: str) -> str:
    return Truncator(mask(" ".join(storable(name[: 10 * _LONGEST_NAME]).split()))).chars(
        _LONGEST_NAME, "…"
    )
