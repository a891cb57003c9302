"""What keeps a change from being published, given the evidence."""

from random import Random

import pytest

from skills_app.analysis.assistants import Assistant, Edition
from skills_app.analysis.evaluation.gate import (
    Approval,
    Evidence,
    Fingerprint,
    Objection,
    RunEvidence,
    Submission,
    find_blockers,
    run_checks,
)
from skills_app.core.catalogue import RouterSettings
from skills_app.core.finding import Finding
from skills_app.core.skill import Definition, Skill
from skills_app.i18n import say_check

OURS, THEIRS, NONE = frozenset({"Logistics"}), frozenset({"After-sales"}), frozenset()
NOW = Fingerprint(live="l", change="c", candidate="n", cases="t", router="r", scorer=1)
RUN = RunEvidence(fingerprint=NOW, errors=0, broken=NONE, must_pass_broken=NONE)
YES = Approval(
    review=5, by_contributor=False, owners=OURS, submission="s", broken_seen=NONE, accepted=NONE
)
READY = Evidence(
    now=NOW,
    submission="s",
    is_empty=False,
    needs_run=True,
    in_review=True,
    moved=(),
    untested=(),
    lint_errors=(),
    run=RUN,
    approvals=(YES,),
    objections=(),
    approvals_needed=1,
    owners=OURS,
    one_person=False,
)
UNAPPROVED = {"gate_approvals", "gate_owner_waiting"}


def blockers(**facts):
    return {check.finding.code for check in find_blockers(READY.replace(**facts))}


def breaking(*cases, must_pass=()):
    return RUN.replace(broken=frozenset(cases), must_pass_broken=frozenset(must_pass))


def accepting(*cases, seen=()):
    return YES.replace(broken_seen=frozenset({*cases, *seen}), accepted=frozenset(cases))


def test_a_compared_and_approved_change_passes_at_every_stage():
    assert blockers() == set()
    assert {check.stage for check in run_checks(READY)} == {"edit", "compare", "review"}


@pytest.mark.parametrize(
    ("facts", "stage", "code"),
    [
        ({"is_empty": True}, "edit", "gate_empty"),
        ({"moved": ("Track",)}, "edit", "gate_moved"),
        ({"untested": ("Track",)}, "edit", "gate_untested"),
        ({"lint_errors": (("Track", Finding.of("malformed")),)}, "edit", "malformed"),
        ({"run": None}, "compare", "gate_no_run"),
        ({"run": RUN.replace(errors=2)}, "compare", "gate_errors"),
        ({"in_review": False}, "review", "gate_not_in_review"),
        ({"approvals_needed": 2}, "review", "gate_approvals"),
        ({"owners": OURS | THEIRS}, "review", "gate_owner_waiting"),
    ],
)
def test_one_fault_is_enough_and_is_the_only_one_named(facts, stage, code):
    [check] = find_blockers(READY.replace(**facts))
    assert (check.stage, check.finding.code) == (stage, code)


@pytest.mark.parametrize("part", ["live", "change", "router", "servers", "cases", "scorer"])
def test_a_comparison_goes_stale_with_whatever_it_depends_on(part):
    now = NOW.replace(candidate="other", **{part: 2 if part == "scorer" else "other"})
    assert blockers(now=now) == {f"stale_{part}"}
    assert READY.replace(now=now).current_run is None and READY.current_run == RUN


def test_a_candidate_that_moved_by_itself_is_put_down_to_a_level():
    assert blockers(now=NOW.replace(candidate="other")) == {"stale_levels"}


def test_what_moves_no_message_needs_an_approval_but_no_comparison():
    assert blockers(needs_run=False, run=None) == set()
    assert blockers(needs_run=False, run=None, approvals=()) == UNAPPROVED


def test_an_edit_voids_an_approval():
    assert blockers(submission="edited") == UNAPPROVED


def test_each_broken_case_is_accepted_by_some_standing_approval():
    run, first, second = breaking(1, 2), accepting(1, seen=[2]), accepting(2, seen=[1])
    assert blockers(run=run, approvals=(first,)) == {"gate_broken"}
    assert blockers(run=run, approvals=(first, second)) == set()
    assert blockers(run=run, approvals=(first, second.replace(submission="old"))) == {"gate_broken"}


def test_an_approval_outlasts_a_new_comparison_only_if_nothing_more_breaks():
    assert blockers(run=breaking(1), approvals=(accepting(1, 2),)) == set()
    assert blockers(run=breaking(1, 2), approvals=(accepting(1),)) == UNAPPROVED | {"gate_broken"}


def test_a_must_pass_case_cannot_be_accepted():
    run = breaking(1, must_pass=[1])
    assert blockers(run=run, approvals=(accepting(1),)) == {"gate_must_pass_broken"}


def test_authors_approve_only_in_one_person_mode_where_one_approval_is_enough():
    own = (YES.replace(by_contributor=True),)
    assert blockers(approvals=own) == UNAPPROVED
    assert blockers(approvals=own, one_person=True, approvals_needed=2) == set()


def test_two_approvals_can_cover_two_teams_between_them():
    both = (YES, YES.replace(review=6, owners=THEIRS))
    assert blockers(approvals=both, approvals_needed=2, owners=OURS | THEIRS) == set()


@pytest.mark.parametrize(
    ("review", "owners", "is_open"),
    [(4, OURS, False), (4, NONE, False), (4, THEIRS, True), (6, OURS, True)],
)
def test_an_objection_is_answered_by_a_later_approval_for_its_team(review, owners, is_open):
    objection = Objection(review=review, author="Ann", owners=owners)
    assert blockers(objections=(objection,)) == ({"gate_objection"} if is_open else set())


def made_up(random):
    def seldom():
        return random.random() < 0.15

    def some(items):
        return frozenset(item for item in items if not seldom())

    broken = frozenset(case for case in range(4) if seldom())
    approvals = tuple(
        Approval(
            review=review,
            by_contributor=seldom(),
            owners=some(sorted(OURS | THEIRS)),
            submission="old" if seldom() else "s",
            broken_seen=some(range(4)),
            accepted=some(range(4)),
        )
        for review in range(random.randint(0, 4))
    )
    return READY.replace(
        now=NOW.replace(cases="other") if seldom() else NOW,
        run=breaking(*broken, must_pass=broken & {0}).replace(errors=int(seldom())),
        approvals=approvals,
        objections=(Objection(review=2, author="Ann", owners=OURS),) * seldom(),
        approvals_needed=random.randint(1, 2),
        owners=some(sorted(OURS | THEIRS)),
    )


def test_whatever_passes_was_compared_and_seen_whole_by_enough_other_people():
    random = Random(1)
    passing = [each for each in (made_up(random) for _ in range(600)) if not find_blockers(each)]
    assert 50 < len(passing) < 550
    for each in passing:
        run = each.run
        others = [a for a in each.approvals if not a.by_contributor and a.submission == "s"]
        informed = [a for a in others if run.broken <= a.broken_seen]
        assert len(informed) >= each.approvals_needed
        assert each.owners <= {owner for a in informed for owner in a.owners}
        assert run.broken <= {case for a in informed for case in a.accepted}
        assert run.fingerprint == each.now and not run.errors and not run.must_pass_broken


def test_approvals_that_do_not_count_and_their_order_make_no_difference():
    random, everything = Random(2), accepting(*range(4)).replace(review=9, owners=OURS | THEIRS)
    void = [everything.replace(by_contributor=True), everything.replace(submission="old")]
    for _ in range(200):
        evidence = made_up(random)
        approvals = [*evidence.approvals, *void]
        random.shuffle(approvals)
        checks = run_checks(evidence.replace(approvals=tuple(approvals)))
        assert checks == run_checks(evidence)
        assert all(map(say_check, checks))


def test_a_submission_has_another_digest_for_anything_that_a_reviewer_would_see():
    skill = Skill(name="track", definition=Definition())
    live = Edition(skills=(skill,))
    candidates = [
        Edition(),
        live.replace(assistants=(Assistant(router=RouterSettings(top_k=1)),)),
        *(
            Edition(skills=(skill.replace(**edit),))
            for edit in ({"title": "T"}, {"owner": "T"}, {"definition": Definition(priority=1)})
        ),
    ]
    releasing = [Submission.between(live, each, []) for each in candidates]
    others = [Submission.between(live, live, besides) for besides in ([], ["A note"])]
    assert len({each.digest for each in releasing + others}) == len(releasing + others)
    assert all(each.makes_release for each in releasing)
    assert not any(each.makes_release for each in others)
