"""Gathers what the gate decides on."""

from collections.abc import Iterator
from typing import NamedTuple

from skills_app.analysis.evaluation.gate import Approval, Evidence, Objection, RunEvidence
from skills_app.core.finding import Finding
from skills_app.core.lint.errors import catalogue_errors
from skills_app.core.lint.workflows import step_errors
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
from skills_app.queries.bases import following_their_source
from skills_app.queries.case_edits import is_overtaken
from skills_app.queries.proposal import Proposal
from skills_app.queries.reviewers import affected_owners, may_self_approve
from skills_app.queries.run_plan import tested_arms


class _Break(NamedTuple):
    case: int
    assistant: str
    must_pass: bool


def last_finished_run(change: Change) -> EvalRun | None:
    return change.runs.filter(state=RunState.FINISHED).first()


def evidence_for(proposal: Proposal) -> Evidence:
    change = proposal.change
    run, owners = last_finished_run(change), affected_owners(change)
    verdicts = list(change.reviews.exclude(verdict=Verdict.COMMENT).select_related("author", "run"))
    broken = _broken(run) if run else set()
    untested = list(_untested(proposal))
    following = following_their_source(proposal) if untested else set()
    return Evidence(
        now=proposal.fingerprint,
        submission=proposal.digest,
        is_empty=proposal.is_empty,
        needs_run=proposal.needs_run,
        in_review=change.state == ChangeState.REVIEW,
        moved=tuple(str(draft.skill) for draft in proposal.moved),
        overtaken=sum(map(is_overtaken, proposal.case_edits)) if change.is_open else 0,
        untested=tuple(proposal.title_of(name) for name in untested if name not in following),
        excused=len(following.intersection(untested)),
        lint_errors=tuple(_lint_errors(proposal)),
        run=_run_evidence(run, broken) if run and proposal.needs_run else None,
        approvals=tuple(_approvals(change, verdicts, owners, broken)),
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


def _lint_errors(proposal: Proposal) -> Iterator[tuple[str, Finding]]:
    """Each with what it is about: those of the skills, then those of each assistant's share."""
    candidate = proposal.candidate
    edited = {draft.skill.name for draft in proposal.drafts}
    edited |= {label.skill.name for label in proposal.label_edits if label.title}
    for name, error in catalogue_errors(candidate.whole, edited):
        if name:
            yield proposal.title_of(name), error
    titles = {each.name: each.title or each.name for each in candidate.assistants}
    for _a, b in tested_arms(proposal):
        title = titles[b.assistant]
        for _name, error in catalogue_errors(b, ()):
            yield title if len(titles) > 1 else "", error
        had = proposal.live.catalogue_for(b.assistant).by_name.keys()
        changed = edited | (had ^ b.by_name.keys())
        for skill in b.skills:
            steps = (str(error.args.get("step")) for error in step_errors(skill, b, changed))
            for step in (proposal.title_of(each) for each in steps if each in candidate.by_name):
                yield skill.label, Finding.of("gate_step_lacking", assistant=title, step=step)


def _untested(proposal: Proposal) -> Iterator[str]:
    examples = {
        draft.skill.name: {gist(example.user) for example in draft.definition.examples}
        for draft in proposal.drafts
        if draft.definition
    }
    links = EvalCase.skills.through.objects.filter(skill__in=[d.skill_id for d in proposal.drafts])
    stored = EvalCase.objects.filter(retired=False, pk__in=links.values("evalcase"))
    cases = [
        *stored.exclude(edits__change=proposal.change).values_list("case", flat=True),
        *(edit.after for edit in proposal.case_edits if edit.after),
    ]
    catalogues = proposal.candidate.catalogues
    tested = {
        name
        for case in cases
        for name in case.skills
        if gist(case.message) not in examples.get(name, ())
        and (
            not case.assistants
            or any(name in catalogues[a].by_name for a in case.assistants if a in catalogues)
        )
    }
    return (name for name in examples if name not in tested)


def _run_evidence(run: EvalRun, broken: set[_Break]) -> RunEvidence:
    return RunEvidence(
        fingerprint=run.fingerprint,
        errors=run.summary.errors if run.summary else 0,
        broken=frozenset(each.case for each in broken),
        must_pass_broken=frozenset(each.case for each in broken if each.must_pass),
        near_ties=run.summary.near_ties if run.summary else 0,
    )


def _broken(run: EvalRun) -> set[_Break]:
    rows = run.results.filter(movement="broken").values_list("case", "assistant", "must_pass")
    return set(map(_Break._make, rows))


def _seen(review: Review, broken: set[_Break]) -> frozenset[int]:
    """The broken cases that the reviewer saw, less those that now break for another assistant."""
    then = {(each.case, each.assistant) for each in _broken(review.run)} if review.run else set()
    news = {each.case for each in broken if (each.case, each.assistant) not in then}
    return frozenset(case for case, _assistant in then) - news


def _approvals(
    change: Change, verdicts: list[Review], owners: set[Owner], broken: set[_Break]
) -> Iterator[Approval]:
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
                broken_seen=_seen(review, broken),
                accepted=frozenset(review.accepted.values_list("id", flat=True)),
            )


def _teams_of(review: Review, owners: set[Owner]) -> frozenset[str]:
    return frozenset(owner.name for owner in owners if reviews_for(review.author, owner))
