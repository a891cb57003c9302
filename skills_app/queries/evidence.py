"""Gathers what the gate decides on."""

from collections.abc import Iterator

from skills_app.analysis.evaluation.gate import Approval, Evidence, Objection, RunEvidence
from skills_app.core.lint.errors import catalogue_errors
from skills_app.core.text import gist
from skills_app.models import (
    Change,
    ChangeState,
    EvalCase,
    EvalRun,
    Owner,
    Review,
    RunState,
    Verdict,
)
from skills_app.queries.access import can_review, reviews_for
from skills_app.queries.proposal import Proposal
from skills_app.queries.reviewers import affected_owners, may_self_approve


def last_finished_run(change: Change) -> EvalRun | None:
    return change.runs.filter(state=RunState.FINISHED).first()


def evidence_for(proposal: Proposal) -> Evidence:
    change = proposal.change
    run, owners = last_finished_run(change), affected_owners(change)
    verdicts = list(change.reviews.exclude(verdict=Verdict.COMMENT).select_related("author", "run"))
    edited = {draft.skill.name for draft in proposal.drafts}
    edited |= {label.skill.name for label in proposal.label_edits if label.title}
    return Evidence(
        now=proposal.fingerprint,
        submission=proposal.digest,
        is_empty=proposal.is_empty,
        needs_run=proposal.needs_run,
        in_review=change.state == ChangeState.REVIEW,
        moved=tuple(str(draft.skill) for draft in proposal.moved),
        untested=tuple(_untested(proposal)),
        lint_errors=tuple(
            (name and proposal.title_of(name), error)
            for name, error in catalogue_errors(proposal.candidate.whole, edited)
        ),
        run=_run_evidence(run) if run and proposal.needs_run else None,
        approvals=tuple(_approvals(change, verdicts, owners)),
        objections=tuple(
            Objection(review=each.pk, author=str(each.author), owners=_teams_of(each, owners))
            for each in verdicts
            if each.verdict == Verdict.SEND_BACK
        ),
        approvals_needed=_approvals_needed(proposal),
        owners=frozenset(owner.name for owner in owners),
        one_person=may_self_approve(),
    )


def counted_approvals(proposal: Proposal) -> set[int]:
    """The ids of those that stand or, for a published change, that stood when it was published."""
    if proposal.change.release_id:
        return set(proposal.change.approvals.values_list("pk", flat=True))
    return {approval.review for approval in evidence_for(proposal).standing}


def _approvals_needed(proposal: Proposal) -> int:
    """The stricter of the old and the new level, so lowering a level cannot lower its own bar."""
    relabelled = {name for edit in proposal.case_edits for name in edit.before.skills}
    skills = [
        *map(proposal.live.by_name.get, relabelled),
        *(side for pair in proposal.submission.skills for side in (pair.old, pair.new)),
    ]
    return max((skill.permission.approvals for skill in skills if skill), default=1)


def _untested(proposal: Proposal) -> Iterator[str]:
    examples = {
        draft.skill.name: {gist(example.user) for example in draft.definition.examples}
        for draft in proposal.drafts
        if draft.definition
    }
    expecting = list(
        EvalCase.objects.filter(retired=False, skills__drafts__change=proposal.change)
        .exclude(edits__change=proposal.change)
        .values_list("skills__name", "message")
    )
    for edit in proposal.case_edits:
        if edit.after:
            expecting += [(name, edit.after.message) for name in edit.after.skills]
    tested = {name for name, message in expecting if gist(message) not in examples.get(name, ())}
    return (proposal.title_of(name) for name in examples if name not in tested)


def _run_evidence(run: EvalRun) -> RunEvidence:
    broken = _broken(run)
    return RunEvidence(
        fingerprint=run.fingerprint,
        errors=run.summary.errors if run.summary else 0,
        broken=frozenset(broken),
        must_pass_broken=frozenset(case for case, must_pass in broken.items() if must_pass),
    )


def _broken(run: EvalRun) -> dict[int, bool]:
    return dict(run.results.filter(movement="broken").values_list("case", "must_pass"))


def _approvals(change: Change, verdicts: list[Review], owners: set[Owner]) -> Iterator[Approval]:
    latest = {review.author_id: review for review in verdicts}
    contributors = set(change.contributors.values_list("id", flat=True))
    for review in latest.values():
        # Judged by today's roles: the approval of someone who has left no longer counts.
        if review.verdict == Verdict.APPROVE and can_review(review.author, owners):
            yield Approval(
                review=review.pk,
                by_contributor=review.author_id in contributors,
                owners=_teams_of(review, owners),
                submission=review.change_digest,
                broken_seen=frozenset(_broken(review.run) if review.run else ()),
                accepted=frozenset(review.accepted.values_list("id", flat=True)),
            )


def _teams_of(review: Review, owners: set[Owner]) -> frozenset[str]:
    return frozenset(owner.name for owner in owners if reviews_for(review.author, owner))
