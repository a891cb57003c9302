"""One comparison, for every assistant that a change touches."""

import csv
import io

import pytest

from skills_app.actions.changes import changes, drafts
from skills_app.actions.changes.assistants import remove_assistant, set_assistant
from skills_app.actions.changes.cases import add_case
from skills_app.actions.runs.cost import cost_of
from skills_app.core.case import Case
from skills_app.core.conversation import Conversation
from skills_app.core.skill import Example, Step
from skills_app.models import Endpoint, EvalCase, Skill
from skills_app.queries.cases import find_cases
from skills_app.queries.evidence import last_finished_run
from skills_app.queries.proposal import Proposal
from skills_app.queries.reviewers import affected_owners
from tests.support import steps
from tests.support.caller import Caller
from tests.support.model_server import ModelServer, choose, http_error
from tests.support.page_steps import FIXING, GREEDY, LIVE
from tests.support.shop_model import by_keyword

LOGISTICS = ["track_parcel", "change_address"]


@pytest.fixture
def server(committed_db, shop):
    with ModelServer(by_keyword) as started:
        Endpoint.objects.create(name="local", base_url=started.url, model="tiny", retries=0)
        yield started


def proposed(admin, name, **settings):
    change = changes.open_change("Assistants", actor=admin.user)
    set_assistant(change, name, actor=admin.user, **settings)
    change.refresh_from_db()
    return change


def finish(change, editor, reviewer):
    steps.ask_for_review(steps.compare(change, editor), editor)
    steps.publish(steps.approve(change, reviewer), reviewer)


@pytest.fixture
def set_up(admin, reviewer):
    return lambda name, **settings: finish(proposed(admin, name, **settings), admin, reviewer)


def with_model(name="tiny", **more):
    return {"way": "tools", "router": {"model": name, "endpoint": "local", **more}}


def said(message, *skills, **fields):
    return Case(conversation=Conversation.of(message), skills=skills, **fields)


def answer(change, path="", **query):
    return Caller("manage", user="owner").get(f"runs/{last_finished_run(change).pk}{path}", **query)


def none_must_pass():
    find_cases(must_pass=True).update(retired=True)


def parts(change):
    return {each["name"]: each for each in answer(change).json()["assistants"]}


def test_a_case_broken_for_two_assistants_is_counted_and_accepted_once(owner, reviewer, set_up):
    none_must_pass()
    set_up("phone", way="route", title="Phone line")
    change = steps.in_review(owner, GREEDY)
    run, found = answer(change).json(), parts(change)
    assert run["broken"] == found["main"]["broken"] == found["phone"]["broken"] != []
    assert run["summary"]["broken"] == len(run["broken"])
    assert run["done"] == run["total"] == 2 * run["summary"]["cases"]
    listed = answer(change, "/results", assistant="phone", movement="broken").json()["results"]
    assert {each["assistant"] for each in listed} == {"phone"}
    assert "skill" in {each["by"] for each in listed}
    table = csv.DictReader(io.StringIO(answer(change, "/results.csv").content.decode("utf-8-sig")))
    assert {row["assistant"] for row in table} == {"main", "phone"}

    reviewer.open(steps.review_page(change))
    assert list(map(int, reviewer.values("[name=accepted]"))) == run["broken"]
    assert "assistant=phone" in reviewer.follow("Phone line").follow("Why?").url
    assert not steps.blockers(steps.approve(change, reviewer))


def test_one_assistant_meets_no_tabs(owner):
    owner.open(steps.compare_page(steps.compared(owner)))
    assert not owner.all("nav[aria-label=Assistants]") and owner.all("#unseen li")


def test_an_assistant_without_the_skill_costs_no_model_calls(owner, server, set_up):
    set_up("bank", skills=["refund_status"], **with_model())
    server.requests.clear()
    change = steps.drafted(owner, GREEDY)
    assert cost_of(Proposal(change)) == (0, 0)
    found = parts(steps.compare(change, owner))
    assert (found["bank"]["effect"], found["bank"]["broken"]) == ("untouched", [])
    assert found["main"]["broken"] and not server.requests
    assert "nothing moved" in owner.open(f"{steps.compare_page(change)}?assistant=bank").text


def test_the_count_of_model_calls_covers_every_assistant(owner, server, set_up):
    set_up("chat", **with_model(system_prompt="Be brief."))
    set_up("mail", skills=LOGISTICS, **with_model(system_prompt="Be formal."))
    server.requests.clear()
    change = steps.drafted(owner)
    cost = cost_of(Proposal(change))
    steps.compare(change, owner)
    assert {request.system for request in server.requests} == {"Be brief.", "Be formal."}
    assert cost.new == len(server.requests)


def test_assistants_that_send_the_same_request_share_its_reply(owner, server, set_up):
    for name in ("chat", "mail"):
        set_up(name, **with_model(system_prompt="Be brief."))
    server.requests.clear()
    change = steps.drafted(owner)
    cost = cost_of(Proposal(change))
    steps.compare(change, owner)
    assert {"chat", "mail"} <= parts(change).keys()
    assert 0 < cost.new == len(server.requests) == len({each.text for each in server.requests})


def test_a_new_assistant_is_measured_but_fixes_nothing(admin, owner):
    change = steps.compare(proposed(admin, "phone", way="route", skills=LOGISTICS), admin)
    found = parts(change)
    assert (found["main"]["effect"], found["phone"]["effect"]) == ("untouched", "added")
    assert found["phone"]["fixed"] == found["phone"]["broken"] == []
    tested = {
        each["case"]["expected_skill"] for each in answer(change, "/results").json()["results"]
    }
    assert tested == {*LOGISTICS, "none"}


def test_removing_an_assistant_can_be_published(admin, owner, reviewer, set_up):
    set_up("phone", way="route")
    change = changes.open_change("No more calls", actor=admin.user)
    remove_assistant(change, "phone", actor=admin.user)
    finish(change, admin, reviewer)
    assert parts(change)["phone"]["effect"] == "removed"
    assert reviewer.open(f"{steps.review_page(change)}?assistant=phone").all("p.warn")


def test_taking_a_skill_from_an_assistant_breaks_its_cases_there(admin, owner, set_up):
    set_up("phone", way="route")
    change = steps.compare(proposed(admin, "phone", skills=LOGISTICS), admin)
    assert "gate_must_pass_broken" in steps.blockers(change)


def test_a_case_that_names_an_assistant_tests_no_other(owner, set_up):
    set_up("phone", way="route")
    row = add_case(said("Parcel, please", "track_parcel", assistants=("phone",)), actor=owner.user)
    steps.compared(owner)
    assert [each.assistant for each in row.results.all()] == ["phone"]


def test_an_approval_does_not_cover_the_same_break_for_another_assistant(owner, reviewer, set_up):
    none_must_pass()
    change = steps.approved(owner, reviewer, GREEDY)
    set_up("phone", way="route")
    assert {"gate_broken", "gate_approvals"} <= steps.blockers(steps.compare(change, owner))


def test_a_must_pass_detail_that_goes_wrong_blocks(owner, server, set_up):
    case = said("Where is parcel B-2000?", "track_parcel", params={"order": "B-2000"})
    add_case(case.replace(must_pass=True), actor=owner.user)

    def misled(request):
        if "B-2000" not in request.message:
            return by_keyword(request)
        return choose(
            request, "track_parcel", order="B-0002" if "scanned it." in request.text else "B-2000"
        )

    server.answer = misled
    set_up("chat", **with_model())
    change = steps.compared(owner, FIXING)
    assert "gate_must_pass_broken" in steps.blockers(change)
    assert "order: B-2000 → B-0002" in owner.open(steps.compare_page(change)).text


def test_a_description_emptied_of_meaning_breaks_its_cases(owner):
    examples = tuple(Example(user=f"{row} Thanks.") for row in find_cases(skill="track_parcel"))
    change = steps.compared(owner, "Okay.", examples=examples)
    broken = answer(change, "/results", movement="broken").json()["results"]
    assert "description" in {each["by"] for each in broken}
    assert "gate_broken" in steps.blockers(change)


def test_taking_an_untested_neighbours_line_needs_its_teams_acceptance(
    owner, reviewer, server, set_up
):
    line = "Wrap it as a present"
    row = Skill.objects.get(name="refund_status")
    first = changes.change_for(row, actor=owner.user)
    saved = drafts.working_definition(first, row)
    edited = saved.replace(wording=saved.wording.replace(use_when=(line,)))
    drafts.save_draft(first, row, edited, loaded=saved.digest, actor=owner.user)
    finish(first, owner, reviewer)
    find_cases(skill="refund_status").update(retired=True)

    def greedy(request):
        if request.message != line:
            return by_keyword(request)
        is_wide = "present" in request.description("track_parcel")
        return choose(request, "track_parcel" if is_wide else "refund_status")

    server.answer = greedy
    set_up("chat", **with_model())
    listed = [find_cases(retired=each).count() for each in (False, True)]
    change = steps.in_review(owner, f"{LIVE} Also wraps a present.")
    [probe] = answer(change, "/results", movement="broken", assistant="chat").json()["results"]
    assert (probe["by"], probe["case"]["message"]) == ("probe", line)
    assert "gate_broken" in steps.blockers(change)
    assert "After-sales" in {team.name for team in affected_owners(change)}
    assert listed == [find_cases(retired=each).count() for each in (False, True)]
    assert line in reviewer.open(steps.review_page(change)).follow("Why?").text

    steps.compare(steps.approve(change, reviewer), owner)
    assert not steps.blockers(change) and EvalCase.objects.filter(is_probe=True).count() == 1


def test_examples_that_do_not_reach_an_assistant_fix_nothing_and_are_pointed_out(owner, set_up):
    set_up("main", way="tools")
    change = steps.compared(owner, LIVE, examples=(Example(user="Courier scanned?"),))
    found = parts(change)["main"]
    assert found["fixed"] == [] and "blind_examples" in {each["code"] for each in found["unseen"]}
    owner.open(steps.compare_page(change)).follow("Say it under Use when")
    assert "track_parcel" in owner.url


def test_a_retired_model_can_be_replaced(admin, reviewer, server, set_up):
    set_up("chat", **with_model("old"))
    add_case(said("Is my parcel near?", "track_parcel"), actor=admin.user)
    server.answer = lambda r: http_error(404) if r.body["model"] == "old" else by_keyword(r)
    change = proposed(admin, "chat", router={"model": "new"})
    finish(change, admin, reviewer)
    assert last_finished_run(change).summary.live_is_down == 1


def test_too_many_tools_are_judged_for_each_assistant(admin, server, monkeypatch):
    monkeypatch.setattr("skills_app.core.lint.errors.MOST_TOOLS", 2)
    assert "lint_too_many_shown" in steps.blockers(proposed(admin, "chat", **with_model()))
    few = proposed(admin, "chat", skills=LOGISTICS, **with_model())
    assert "lint_too_many_shown" not in steps.blockers(few)


def test_an_assistant_cannot_have_a_workflow_without_its_step(admin, owner, reviewer):
    steps.published(owner, reviewer, LIVE, steps=(Step(skill="refund_status"),))
    lacking = proposed(admin, "phone", way="route", skills=LOGISTICS)
    assert "gate_step_lacking" in steps.blockers(lacking)
    whole = proposed(admin, "phone", way="route", skills=[*LOGISTICS, "refund_status"])
    assert "gate_step_lacking" not in steps.blockers(whole)
