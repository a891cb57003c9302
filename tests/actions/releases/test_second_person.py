"""Nothing reaches an assistant that a second person has not seen, and records say what happened."""

from base64 import b64encode

import pytest

from skills_app.actions.admin import endpoints, setup
from skills_app.actions.changes import assistants, changes, drafts, review
from skills_app.actions.changes.cases import add_case, propose_case_edit
from skills_app.actions.changes.levels import save_level
from skills_app.actions.changes.skills import create_skill, describe_skill
from skills_app.actions.guards import Refused
from skills_app.actions.releases import canary
from skills_app.actions.releases.publish import publish, roll_back
from skills_app.actions.runs.execute import execute_run
from skills_app.actions.runs.runs import start_run
from skills_app.analysis.evaluation.gate import find_blockers
from skills_app.core.case import Case
from skills_app.core.conversation import Conversation
from skills_app.core.skill import Attachment, Definition, Example, Wording
from skills_app.models import (
    AuditEvent,
    Endpoint,
    EvalCase,
    Notification,
    Owner,
    PermissionLevel,
    Release,
    Skill,
)
from skills_app.queries.deployments import fate_of
from skills_app.queries.evidence import counted_approvals, evidence_for, last_finished_run
from skills_app.queries.inbox import waiting_for_review
from skills_app.queries.proposal import Proposal
from skills_app.queries.reviewers import may_self_approve
from tests.support.caller import Caller
from tests.support.cast import admin, neighbour, owner, person, reviewer, shop  # noqa: F401
from tests.support.model_server import ModelServer, http_error
from tests.support.page_steps import FIXING, GREEDY, newest_skills


def parcel():
    return Skill.objects.get(name="track_parcel")


def team(name):
    return Owner.objects.get(name=name)


def submit(change, who):
    execute_run(start_run(change, actor=who.user).pk)
    changes.ask_for_review(change, actor=who.user)
    return change


def reword(who, summary=FIXING, **fields):
    change = changes.open_change(summary, actor=who.user)
    live = drafts.working_definition(change, parcel())
    edited = live.replace(wording=Wording(summary=summary), **fields)
    drafts.save_draft(change, parcel(), edited, loaded=live.digest, actor=who.user)
    return submit(change, who)


def approve(change, who, comment="Fine."):
    change.refresh_from_db()
    run = last_finished_run(change)
    broken = run.results.filter(movement="broken").values_list("case", flat=True) if run else ()
    seen = {"digest": Proposal(change).digest, "run_id": run and run.pk, "accepted": list(broken)}
    return review.approve(change, comment=comment, actor=who.user, **seen)


def release(change, who, **options):
    approve(change, who)
    return publish(change, actor=who.user, **options)


def blockers(change):
    change.refresh_from_db()
    return {check.finding.code for check in find_blockers(evidence_for(Proposal(change)))}


def told(who):
    return list(
        Notification.objects.filter(user=who.user)
        .order_by("id")
        .values_list("announcement__topic", flat=True)
    )


def test_a_new_title_waits_for_its_own_review(owner, reviewer):
    approved = reword(owner)
    approve(approved, reviewer)
    retitling = describe_skill(
        parcel(), title="Empty my account", owner=team("Logistics"), actor=owner.user
    )
    publish(approved, actor=owner.user)
    assert newest_skills()["track_parcel"]["title"] == parcel().title == "Track a parcel"

    assert "Empty my account" in reviewer.open(f"/changes/{retitling.pk}/review").all("ins")[0]
    reviewer.press("Approve").press("Publish")
    assert newest_skills()["track_parcel"]["title"] == parcel().title == "Empty my account"
    roll_back(Release.objects.get(number=2), reason="No.", seen_live=3, actor=reviewer.user)
    assert parcel().title == "Track a parcel"


def test_whoever_retitles_a_new_skill_or_edits_its_level_has_worked_on_it(owner, admin):
    level = PermissionLevel(
        key="money", name="Money", rank=1, approvals=1, confirm=True, allow_guesses=False
    )
    save_level(level, actor=admin.user)
    change = changes.open_change("New", actor=owner.user)
    fields = {"name": "pay", "title": "Pay", "owner": team("Logistics")}
    skill = create_skill(change, definition=Definition(level="money"), actor=owner.user, **fields)
    digests = [Proposal(change).digest]

    colleague = person("colleague", "editor", ["Logistics"])
    assert describe_skill(skill, title="Pay up", owner=skill.owner, actor=colleague.user) is None
    digests.append(Proposal(change).digest)
    level.confirm = False
    assert save_level(level, actor=admin.user) is None
    assert len({*digests, Proposal(change).digest}) == 3
    assert set(change.contributors.all()) == {owner.user, colleague.user, admin.user}


def test_both_teams_agree_to_a_hand_over_and_both_are_told(owner, neighbour):
    giver, taker = (
        person("giver", "reviewer", ["Logistics"]),
        person("taker", "reviewer", ["After-sales"]),
    )
    refused = reword(owner)
    review.send_back(refused, comment="No.", actor=giver.user)
    hand_over = describe_skill(
        parcel(), title=parcel().title, owner=team("After-sales"), actor=owner.user
    )
    assert told(taker) == ["review_wanted"] and hand_over in waiting_for_review(giver.user)

    approve(hand_over, taker)
    assert blockers(hand_over) == {"gate_owner_waiting"}
    assert parcel().owner == team("Logistics") and review.why_cannot_review(
        Proposal(refused), taker.user
    )

    release(hand_over, giver)
    assert parcel().owner.name == newest_skills()["track_parcel"]["owner"] == "After-sales"
    assert told(owner)[-1] == told(neighbour)[-1] == "published"
    roll_back(Release.objects.get(number=1), reason="Mine.", seen_live=2, actor=giver.user)
    assert parcel().owner == team("After-sales")


def test_hand_overs_from_a_team_with_no_people_gather_and_need_only_the_taker(admin):
    taker = person("taker", "reviewer", ["After-sales"])
    [change] = {
        describe_skill(skill, title=skill.title, owner=team("After-sales"), actor=admin.user)
        for skill in team("Logistics").skills.all()
    }
    release(change, taker)
    assert not team("Logistics").skills.exists() and told(taker) == ["review_wanted"]


def test_a_renamed_team_rides_along_with_no_other_skill(owner, reviewer):
    Owner.objects.filter(name="Logistics").update(name="Delivery")
    change = reword(owner)
    assert "Delivery" in reviewer.open(f"/changes/{change.pk}/review").all("ins")
    release(change, reviewer)
    owners = [newest_skills()[name]["owner"] for name in ("track_parcel", "change_address")]
    assert owners == ["Delivery", "Logistics"]


def test_differences_that_plain_words_hide_are_shown_too(owner, reviewer):
    script = Attachment(path="run.sh", base64=b64encode(b"rm -r orders\n").decode())
    examples = (Example(user="Where is parcel A-1042?", params={"order": "A-1042\U000e0041"}),)
    change = reword(owner, tags=("a, b",), examples=examples, attachments=(script,))
    exact = "".join(reviewer.open(f"/changes/{change.pk}/review").all("pre ins"))
    assert '- "a, b"' in exact and "E0041" in exact and "1.0.1" in exact and "rm -r orders" in exact
    [difference] = (
        Caller("manage", user="reviewer").get(f"changes/{change.pk}/differences").json()["results"]
    )
    assert {edit["field"] for edit in difference["edits"]} == {
        "summary",
        "tags",
        "examples",
        "attachments",
    }


def test_an_objection_stands_until_its_team_approves_after_it(owner, reviewer):
    change, objector = reword(owner, GREEDY), person("objector", "reviewer", ["Logistics"])
    approve(change, reviewer)
    review.send_back(change, comment="No.", actor=objector.user)
    changes.ask_for_review(change, actor=owner.user)
    assert blockers(change) == {"gate_objection"} and change in waiting_for_review(reviewer.user)

    approve(change, person("other", "reviewer", ["After-sales"]))
    assert blockers(change) == {"gate_objection"}
    approve(change, reviewer)
    assert not blockers(change)


@pytest.mark.parametrize("rewritten", [{"title": "Harmless"}, {"note": "Only a typo."}])
def test_rewriting_the_title_or_note_voids_approvals_but_not_the_run(owner, reviewer, rewritten):
    change = reword(owner)
    void = approve(change, reviewer)
    changes.ask_for_review(change, actor=owner.user)
    assert not blockers(change)
    changes.ask_for_review(change, actor=owner.user, **rewritten)
    assert blockers(change) == {"gate_approvals", "gate_owner_waiting"}

    release(change, second := person("second", "reviewer", ["Logistics"]))
    assert counted_approvals(Proposal(change)) == {change.reviews.get(author=second.user).pk}
    shown = reviewer.open(f"/changes/{change.pk}/review").all("li .badge")
    assert void.comment and shown[-2:] == ["Approval no longer counts", "Approved"]


def test_accepting_a_broken_message_takes_a_reason(owner, reviewer):
    with pytest.raises(Refused) as refusal:
        approve(reword(owner, GREEDY), reviewer, comment=" ")
    assert refusal.value.code == "no_comment"


def test_self_approval_is_for_one_person_alone(admin):
    setup.set_rules(one_person=True, retention_days=None, actor=admin.user)
    approve(change := reword(admin), admin)
    assert not blockers(change)

    person("newcomer")
    assert not may_self_approve() and "gate_approvals" in blockers(change)
    api = Caller("manage", user="admin")
    assert api.patch("rules", {"retention_days": 30}).json()["one_person"] is False
    assert api.patch("rules", {"one_person": True}).status_code == 409


def use_server(admin, name, url, chat):
    server = endpoints.save_endpoint(
        Endpoint(name=name, base_url=url, model="m", retries=0), actor=admin.user
    )
    change = changes.open_change(name, actor=admin.user)
    embedder = {"embedder": "openai:words", "embedder_endpoint": name}
    assistants.set_router(
        change, "main", server.router_settings if chat else embedder, actor=admin.user
    )
    return server, submit(change, admin)


@pytest.mark.parametrize("chat", [True, False], ids=["chat model", "embedder"])
def test_a_model_server_moves_only_by_review_even_when_it_has_gone(
    committed_db, admin, reviewer, chat
):
    with ModelServer() as first, ModelServer() as second, ModelServer() as third:
        server, change = use_server(admin, "old", first.url, chat)
        approve(change, reviewer)
        server.base_url = second.url
        endpoints.save_endpoint(server, actor=admin.user)
        assert {"stale_servers", "gate_approvals"} <= blockers(change)
        assert second.url in reviewer.open(f"/changes/{change.pk}/review").text
        release(submit(change, admin), reviewer)

        server.base_url = third.url
        with pytest.raises(Refused, match="add a server"):
            endpoints.save_endpoint(server, actor=admin.user)

        second.answer = second.embed = lambda request: http_error(500)
        add_case(Case(conversation=Conversation.of("Good evening")), actor=admin.user)
        endpoints.drop_replies(actor=admin.user)
        _server, move = use_server(admin, "new", third.url, chat)
        summary = last_finished_run(move).summary
        assert summary.live_is_down and not summary.errors and not summary.fixed
        assert release(move, reviewer).snapshot.catalogue.router.servers == {"new"}


def test_publish_on_a_page_left_open_says_what_became_of_the_release(owner, reviewer):
    approve(change := reword(owner), reviewer)
    left_open = owner.open(f"/changes/{change.pk}/review")
    publish(change, actor=reviewer.user)
    roll_back(Release.objects.get(number=1), reason="Worse.", seen_live=2, actor=reviewer.user)
    assert fate_of(change) == "rolled_back"
    assert (
        "which was rolled back" in left_open.press("Publish").text and "is live" not in owner.text
    )


def test_a_change_to_test_messages_is_not_rolled_back_with_a_release(owner, neighbour, reviewer):
    release(reword(owner), reviewer)
    change = changes.open_change("Fewer tests", actor=neighbour.user)
    propose_case_edit(
        change, EvalCase.objects.get(message="Good morning"), None, actor=neighbour.user
    )
    release(submit(change, neighbour), reviewer)
    roll_back(Release.objects.get(number=1), reason="Worse.", seen_live=2, actor=reviewer.user)

    assert fate_of(change) == "applied" and "rolled_back" not in told(neighbour)
    assert "olled back" not in neighbour.open(f"/changes/{change.pk}/review").text
    assert neighbour.open("/changes?closed=1").text.count("Rolled back") == 1


def test_a_rollback_that_ends_a_trial_records_that_and_tells_its_team(owner, neighbour, reviewer):
    release(reword(owner), reviewer)
    refund = Skill.objects.get(name="refund_status")
    tried = describe_skill(refund, title="Refunds", owner=refund.owner, actor=neighbour.user)
    release(tried, reviewer, share=10)
    roll_back(Release.objects.get(number=1), reason="Worse.", seen_live=2, actor=reviewer.user)

    event = AuditEvent.objects.get(verb="end_canary")
    assert (event.target_id, event.before["share"], event.after["release"]) == ("3", 10, 1)
    assert told(neighbour)[-1] == "rolled_back" and fate_of(tried) == "rolled_back"
    with pytest.raises(Refused):
        canary.promote(tried.release, actor=reviewer.user)
