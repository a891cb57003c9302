"""Brings a change to any stage through actions. The people are those of `cast`.

`drafted` to `on_trial` each start from live. The verbs above them move on a change that exists.
"""

from skills_app.actions.changes import changes, drafts, review
from skills_app.actions.releases import publish as releasing
from skills_app.actions.runs.runs import start_run
from skills_app.analysis.evaluation.gate import find_blockers
from skills_app.models import Change, Release, Skill
from skills_app.queries.catalogue import live_release
from skills_app.queries.evidence import evidence_for, last_finished_run
from skills_app.queries.proposal import Proposal
from tests.support.page_steps import FIXING
from tests.support.visitor import do_queued_runs


def compare(change, editor):
    start_run(change, actor=editor.user)
    do_queued_runs()
    return change


def ask_for_review(change, editor, title=""):
    changes.ask_for_review(change, title=title, note="Clearer.", actor=editor.user)
    return change


def approve(change, reviewer):
    """Accepts whatever the change breaks."""
    change.refresh_from_db()
    run = last_finished_run(change)
    broken = [each.case_id for each in run.results.filter(movement="broken")] if run else []
    review.approve(
        change,
        digest=Proposal(change).digest,
        run_id=run and run.pk,
        accepted=broken,
        comment="These are rare." if broken else "",
        actor=reviewer.user,
    )
    return change


def publish(change, reviewer, share=None):
    return releasing.publish(change, share=share, actor=reviewer.user)


def finish(editor, reviewer, share=None):
    """Publishes the change that the editor opened last, as after an edit made on a page."""
    change = Change.objects.filter(author=editor.user).latest("pk")
    ask_for_review(compare(change, editor), editor)
    return publish(approve(change, reviewer), reviewer, share)


def roll_back(number, reviewer):
    release, live = Release.objects.get(number=number), live_release().number
    releasing.roll_back(release, reason="Trouble.", seen_live=live, actor=reviewer.user)


def drafted(editor, summary=FIXING, skill="track_parcel", **fields):
    """As in the editor, this goes on with the person's open change to the skill, if any."""
    row = Skill.objects.get(name=skill)
    change = changes.change_for(row, actor=editor.user)
    saved = drafts.working_definition(change, row)
    edited = saved.replace(wording=saved.wording.replace(summary=summary), **fields)
    drafts.save_draft(change, row, edited, loaded=saved.digest, actor=editor.user)
    return change


def compared(editor, *edit, **fields):
    return compare(drafted(editor, *edit, **fields), editor)


def in_review(editor, *edit, **fields):
    return ask_for_review(compared(editor, *edit, **fields), editor)


def approved(editor, reviewer, *edit, **fields):
    return approve(in_review(editor, *edit, **fields), reviewer)


def published(editor, reviewer, *edit, **fields):
    """Returns the release, as `on_trial` does. The earlier stages return the change."""
    return publish(approved(editor, reviewer, *edit, **fields), reviewer)


def on_trial(editor, reviewer, *edit, share=25, **fields):
    return publish(approved(editor, reviewer, *edit, **fields), reviewer, share)


def blockers(change):
    """The codes of what keeps it from being published."""
    change.refresh_from_db()
    return {check.finding.code for check in find_blockers(evidence_for(Proposal(change)))}


def compare_page(change):
    return f"/changes/{change.pk}/compare"


def review_page(change):
    return f"/changes/{change.pk}/review"
