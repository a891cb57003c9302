import pytest
from django.core.exceptions import PermissionDenied

from skills_app.actions.changes.cases import store_cases
from skills_app.actions.studies.tuning import start_contest
from skills_app.analysis.tuning.contest import Side
from skills_app.core.case import Case
from skills_app.core.conversation import Conversation
from skills_app.models import Change, Endpoint, Study
from skills_app.queries.catalogue import live_catalogue
from tests.support import steps
from tests.support.cast import person
from tests.support.model_server import ModelServer, choose, http_error, json_answer
from tests.support.page_steps import FIXING, add_server, approve, ask_for_review, edit
from tests.support.shop_model import by_keyword
from tests.support.visitor import do_queued_runs

PLAIN = "Finds parcels."


@pytest.fixture
def cases(owner):
    """Messages that match a skill well, and others that only brush against it."""
    store_cases(
        [
            Case(conversation=Conversation.of(f"{text} {number}"), skills=skills)
            for number in range(20)
            for text, skills in [
                ("Where is a parcel or a delivery", ("track_parcel",)),
                ("Which bank of the river", ()),
            ]
        ],
        owner.user,
    )


def page(name="tuning"):
    return f"/changes/{Change.objects.first().pk}/{name}"


def run(visitor, button, url=None, **typed):
    visitor.open(url or visitor.url).press(button, **typed)
    do_queued_runs()
    return visitor.reload()


def suggest(visitor):
    return run(visitor, "Suggest settings", page())


def contest(visitor, **typed):
    return run(visitor, "Try both", page("tuning/models"), **typed)


def cells(visitor, label):
    rows = visitor.page.select(".sides tbody tr")
    [row] = [each for each in rows if each.th and each.th.text.startswith(label)]
    return [" ".join(cell.text.split()) for cell in row.select("td")]


def test_suggested_settings_go_live_as_an_ordinary_change(cases, owner, reviewer):
    owner.open("/settings").press("Propose a change")
    suggest(owner)
    assert "breaks none. That is better than before" in owner.all(".verdict")[0]
    assert "kept aside" in owner.text
    assert owner.all("svg.scores .right") and owner.all("svg.scores .wrong")
    assert owner.all(".primary") == ["Put these in the change"]
    assert Change.objects.first().assistants is None

    owner.press("Put these in the change")

    values = Change.objects.first().edit_to("main").router.values
    assert values.keys() == {"min_score"} and values["min_score"] > 0.25
    assert "These settings are in this change" in owner.another_tab().open(page()).text
    steps.finish(owner, reviewer)
    assert live_catalogue("main").router.min_score == values["min_score"]
    assert "out of date" not in owner.open(page()).text


def test_an_outdated_suggestion_cannot_be_taken(cases, owner, refusal):
    edit(owner)
    old = suggest(owner).another_tab()
    steps.compared(owner, FIXING)
    assert "This result is out of date" in owner.open(page()).text
    assert owner.all(".primary") == ["Suggest settings"]
    study = Study.objects.get().pk
    assert refusal(owner.post(page("tuning/take"), study=study)) == "stale"
    suggest(owner)
    assert refusal(old.press("Put these in the change")) == "stale"
    assert Change.objects.first().assistants is None


def test_too_few_cases_and_no_model_each_say_what_to_do(owner):
    edit(owner)
    assert "too few test messages" in owner.open(page()).text
    assert "too few" in owner.post(page()).all(".notice")[0]
    assert "Ask an admin to try one" in owner.follow("Models and wording").text
    assert not Study.objects.exists()


def test_a_model_that_is_wrong_when_unsure_gets_a_higher_bar(committed_db, cases, admin):
    def answer(request):
        if "river" in request.message:
            return json_answer("refund_status", confidence=0.6)
        return by_keyword(request)

    with ModelServer(answer) as server:
        add_server(admin, server).press("Use for routing")
        admin.open(page("router")).press("Save in this change", style="json")
        assert "model calls" in admin.open(page()).text and not server.requests
        suggest(admin)
    assert "How sure the model was" in admin.text
    assert "Weakest match" not in admin.text
    admin.press("Put these in the change")
    assert Change.objects.first().edit_to("main").router.values["min_confidence"] == 0.65


def test_a_failing_model_gives_no_suggestion(committed_db, cases, admin):
    with ModelServer(lambda request: http_error(500, "Down")) as server:
        add_server(admin, server).press("Use for routing")
        suggest(admin)
    assert "It could not finish" in admin.text and "Down" in admin.text
    assert admin.all(".primary") == ["Suggest settings"]


def test_two_models_side_by_side_with_cost_and_honest_waits(committed_db, admin):
    def answer(request):
        return by_keyword(request) if request.body["model"] == "big" else choose(request, None)

    with ModelServer(answer) as server:
        add_server(admin, server).press("Use for routing")
        assert "up to 8 model calls" in admin.open(page("tuning/models")).text
        contest(admin, b_chooser="change", b_model="big")
        assert cells(admin, "Right answer") == ["12% 1 of 8", "88% 7 of 8"]
        assert all(cell.endswith("ms") for cell in cells(admin, "Usual wait"))
        assert cells(admin, "Cost") == ["– Give its prices below"] * 2

        contest(admin)
        assert len(server.requests) == 16
        assert cells(admin, "Usual wait") == ["– Not timed: its answers were saved ones"] * 2
        assert cells(admin, "Model calls") == ["1,000"] * 2
        assert cells(admin, "Tokens read") == ["100"] * 2
        admin.press("Work out the cost", a_input=1, a_output=2, b_input=10, b_output=50)
        assert cells(admin, "Cost") == ["0.12", "1.50"]
        assert admin.press("Work out the cost", a_input="nan", b_input=-1).all(".errorlist")

        contest(admin, afresh="on")
        assert len(server.requests) == 32
    admin.press("Use B")
    assert Change.objects.first().edit_to("main").router.values["model"] == "big"
    assert "out of date" not in admin.open(page("tuning/models")).text


def test_an_owner_compares_wordings_on_the_live_model_only(
    committed_db, admin, owner, reviewer, refusal
):
    with ModelServer(by_keyword) as server:
        add_server(admin, server).press("Use for routing").press("Compare with live")
        approve(reviewer, ask_for_review(run(admin, "Start comparing"))).press("Publish")
        Endpoint.objects.create(name="other", base_url=server.url, model="secret")
        edit(owner)
        owner.open(page("tuning/models")).press("Try both", b_chooser="change", b_wording="plain")
        assert refusal(owner) == "same"
        assert "not on offer" in owner.press("Try both", b_chooser="server:other").text
        with pytest.raises(PermissionDenied):
            other = Side(model="secret", endpoint="local")
            start_contest(
                Change.objects.first(), "main", Side(), other, afresh=False, actor=owner.user
            )

        edit(owner).press("Compare with live", plain_description=PLAIN)
        server.requests.clear()
        contest(owner, b_model="secret")

    assert {request.body["model"] for request in server.requests} == {"tiny"}
    assert all(request.description("track_parcel") == PLAIN for request in server.requests)
    assert "A and B get the same test messages right" in owner.text
    owner.press("Use B")
    assert Change.objects.first().edit_to("main").router.values == {"plain_descriptions": True}


def test_only_an_admin_takes_another_model_and_both_results_stand(
    committed_db, cases, admin, owner
):
    edit(owner)
    suggest(owner)
    with ModelServer(
        lambda r: http_error(400) if "morning" in r.message else by_keyword(r)
    ) as server:
        add_server(admin, server)
        contest(admin)
    assert "B gave no answer to 1 test message" in admin.text
    assert "An admin can switch to this" in owner.open(admin.url).text
    study = Study.objects.first().pk
    assert owner.post(page("tuning/models/take"), study=study, side="b").status == 403
    assert "Put these in the change" in owner.open(page()).buttons


def test_who_may_look_start_and_take(cases, owner, neighbour, reviewer, support, admin):
    edit(owner)
    cast = [owner, neighbour, reviewer, support, admin, person("no role")]

    def let_in(method, name):
        return {v.user.username for v in cast if getattr(v, method)(page(name)).status == 200}

    for name in ("tuning", "tuning/models"):
        assert len(let_in("open", name)) == len(cast)
        assert let_in("post", name) == {"owner", "reviewer", "admin"}
        assert let_in("post", f"{name}/take") == {"owner", "admin"}
