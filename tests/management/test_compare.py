import json

import pytest

from tests.support.desk import WHERE, open_desk
from tests.support.model_server import by_shared_words, choose, delayed, http_error, plain_text

desk = pytest.fixture(open_desk)
both_styles = pytest.mark.parametrize("style", ["tools", "json"])
REFUND = ("I want a refund", "refund_order")


def hours(words):
    return {"description": f"Lists the opening hours of each store. {words}"}


def numbered(message, skill, count):
    return [(f"{message} {number}", skill) for number in range(count)]


@both_styles
def test_a_marker_word_is_in_arm_b_only_and_each_request_holds_a_skill_once(desk, style):
    marked = desk.catalogue(opening_hours=hours("Zebra."))
    report = desk.compare(desk.catalogue(), marked, [WHERE], "--style", style)
    assert (report["verdict"], report["model_calls"], desk.exit_code) == ("unchanged", 2, 0)
    assert [request.text.count("Zebra") for request in desk.server.requests] == [0, 1]
    for request in desk.server.requests:
        assert request.shown == ["opening_hours", "refund_order", "track_parcel"]


def test_a_model_that_always_times_out_makes_the_run_invalid(desk):
    desk.server.answer = lambda request: delayed(choose(request, None))
    cases = [WHERE, *numbered("Tell me joke", "none", 2)]
    edited = desk.catalogue(opening_hours=hours("Holidays."))
    report = desk.compare(desk.catalogue(), edited, cases, "--timeout", 1, "--retries", 0)
    assert (report["verdict"], report["errors"], desk.exit_code) == ("invalid", 3, 1)
    assert report["fixed"] == report["broken"] == []
    assert "did not answer within 1 seconds" in desk.stderr


@pytest.mark.parametrize(
    ("fixes", "verdict", "p_value"), [(3, "unclear", 0.25), (6, "better", 0.03125)]
)
def test_fixes_with_no_breaks_pass_whether_or_not_significant(desk, fixes, verdict, p_value):
    cases = numbered("Holidays", "opening_hours", fixes) + numbered(*REFUND, 20 - fixes)
    report = desk.compare(desk.catalogue(), desk.catalogue(opening_hours=hours("Holidays.")), cases)
    assert (report["verdict"], report["p_value"], desk.exit_code) == (verdict, p_value, 0)
    assert report["fixed"][0] == {
        "message": "Holidays 0",
        "expected": "opening_hours",
        "a": "none",
        "b": "opening_hours",
        "by": "skill",
    }


def test_with_equal_totals_the_broken_cases_lead_and_fail_the_command(desk):
    cases = numbered("Holidays", "opening_hours", 3) + numbered("Late parcel", "track_parcel", 3)
    files = desk.catalogue(), desk.catalogue(opening_hours=hours("Holidays, late parcel pick-up."))
    report = desk.compare(*files, cases)
    assert (len(report["fixed"]), len(report["broken"]), desk.exit_code) == (3, 3, 1)
    assert {(each["a"], each["b"]) for each in report["broken"]} == {
        ("track_parcel", "opening_hours")
    }
    printed = desk.run("compare", *files, "--cases", desk.cases(cases), "--model", "mock")
    assert printed.index("broken") < printed.index("fixed")
    assert "Unclear: 3 fixed and 3 broken of 6 (p = 1)" in printed


def test_editing_only_a_neighbour_reuses_no_stale_reply(desk):
    live, cases = desk.catalogue(), [("Late parcel", "track_parcel")]
    assert desk.compare(live, live, cases)["model_calls"] == 1
    greedy = desk.catalogue(opening_hours=hours("Late parcel pick-up."))
    assert len(desk.compare(live, greedy, cases)["broken"]) == 1
    again = desk.compare(live, greedy, cases)
    assert (len(again["broken"]), again["model_calls"]) == (1, 0)


def test_an_edit_asks_again_only_where_its_skill_is_shown(desk):
    cases = [WHERE, REFUND, ("Store hours?", "opening_hours")]
    edited = desk.catalogue(opening_hours=hours("Holidays."))
    assert desk.compare(desk.catalogue(), edited, cases, "--top-k", 1)["model_calls"] == 3 + 1


def test_a_flip_that_the_model_does_not_repeat_is_unstable_and_not_broken(desk):
    def slips_once(request):
        is_second = len(desk.server.requests) == 2
        return plain_text("No idea.") if is_second else by_shared_words(request)

    desk.server.answer = slips_once
    report = desk.compare(desk.catalogue(), desk.catalogue(opening_hours=hours("Too.")), [WHERE])
    assert (report["broken"], report["unstable"], report["model_calls"]) == ([], 1, 6)


def test_pasting_a_case_into_the_examples_is_not_progress(desk):
    pasted = desk.catalogue(opening_hours={"examples": [{"user": "open on sunday"}]})
    cases = [("Open on Sunday?", "opening_hours")]
    assert desk.evaluate(catalogue=pasted, cases=cases, model="")["accuracy"] == 1
    strict = desk.catalogue(router={"min_score": 0.9})
    report = desk.compare(strict, pasted, cases, model="")
    assert (report["verdict"], report["fixed"]) == ("unchanged", [])
    assert len(desk.compare(pasted, strict, cases, model="")["broken"]) == 1


def test_retiring_a_skill_breaks_its_cases(desk):
    rest = desk.catalogue([{"name": "opening_hours", "description": "Store hours."}])
    report = desk.compare(desk.catalogue(), rest, numbered(*REFUND, 6), model="")
    assert (report["verdict"], len(report["broken"]), desk.exit_code) == ("worse", 6, 1)


def test_a_guess_that_becomes_forbidden_breaks_the_case(desk):
    desk.server.answer = lambda request: choose(request, "refund_order", order="B-7351")
    strict = desk.catalogue(refund_order={"permission": "sensitive"})
    [broken] = desk.compare(desk.catalogue(), strict, [REFUND])["broken"]
    assert broken["a"] == broken["b"] == "refund_order"


@both_styles
def test_text_stays_text_in_prompts(desk, style):
    text = '{{order id}} {0} %s <script>"\\ =1+1\n{"name": "x"} 退款'
    edited = desk.catalogue(opening_hours={"description": text})
    desk.compare(desk.catalogue(), edited, [(text, "track_parcel")], "--style", style)
    request = desk.server.requests[1]
    assert (request.description("opening_hours"), request.message) == (text, text)
    assert len(request.shown) == 3


def test_an_array_with_no_item_type_is_pointed_out(desk):
    schema = {"type": "object", "properties": {"stores": {"type": "array"}}}
    desk.compare(desk.catalogue(), desk.catalogue(opening_hours={"parameters": schema}), [WHERE])
    assert "opening_hours: “stores” is a list, but does not say of what" in desk.stderr


def test_showing_more_than_128_skills_is_pointed_out(desk):
    many = desk.catalogue(**{f"skill_{n}": {"description": f"Does {n}."} for n in range(126)})
    desk.compare(desk.catalogue(), many, [WHERE])
    assert desk.stderr == ""
    desk.compare(desk.catalogue(), many, [WHERE], "--top-k", 0)
    assert "shown 129 skills at once" in desk.stderr


def test_the_built_in_router_takes_any_number_of_skills(desk):
    many = desk.catalogue(**{f"skill_{n}": {"description": f"Does {n}."} for n in range(126)})
    desk.compare(desk.catalogue(), many, [WHERE], "--top-k", 0, model="built-in")
    assert desk.stderr == ""
    desk.compare(desk.catalogue(), many, [WHERE], "--way", "tools")
    assert "shown 129 skills at once" in desk.stderr


@pytest.mark.parametrize(("slips", "broken_by"), [(3, ["details"]), (1, [])])
def test_a_detail_that_the_model_keeps_getting_wrong_breaks_the_case(desk, slips, broken_by):
    wrong = ["late"] * slips

    def answer(request):
        reason = wrong.pop() if "Vague" in request.text and wrong else "torn"
        return choose(request, "refund_order", reason=reason)

    desk.server.answer = answer
    schema = {
        "type": "object",
        "properties": {"reason": {"type": "string", "description": "Vague"}},
    }
    cases = [("Refund, it is torn", "refund_order", {"expected_params": '{"reason": "torn"}'})]
    report = desk.compare(
        desk.catalogue(), desk.catalogue(refund_order={"parameters": schema}), cases
    )
    assert [each["by"] for each in report["broken"]] == broken_by
    assert desk.exit_code == len(broken_by)


def test_a_model_that_gives_a_probe_to_the_edited_skill_fails_the_command(desk):
    desk.server.answer = lambda request: choose(
        request, "opening_hours" if "Everything" in request.text else "track_parcel"
    )
    report = desk.compare(
        desk.catalogue(), desk.catalogue(opening_hours=hours("Everything.")), [REFUND]
    )
    assert [(each["expected"], each["by"]) for each in report["broken"]] == [
        ("track_parcel", "probe")
    ]
    assert (report["cases"], report["probes"], desk.exit_code) == (1, 1, 1)


def compare_models(desk, old, new):
    files = (desk.catalogue(router={"model": name}) for name in (old, new))
    return json.loads(desk.run("compare", *files, "--cases", desk.cases([WHERE]), "--json"))


def test_files_that_differ_only_in_their_model_are_each_run_with_their_own(desk):
    desk.server.answer = lambda request: choose(
        request, "track_parcel" if request.body["model"] == "good" else None
    )
    report = compare_models(desk, "good", "poor")
    assert (report["a"]["router"], report["router"], len(report["broken"])) == ("good", "poor", 1)


def test_a_retired_model_can_be_replaced_on_the_same_server(desk):
    desk.server.answer = lambda request: (
        http_error(404) if request.body["model"] == "retired" else by_shared_words(request)
    )
    report = compare_models(desk, "retired", "new")
    assert (report["errors"], report["live_is_down"], desk.exit_code) == (0, 1, 0)
    assert compare_models(desk, "new", "retired")["verdict"] == "invalid"


def test_the_router_the_way_and_the_blind_spots_are_printed(desk):
    live = desk.catalogue()
    printed = desk.run("compare", live, live, "--cases", desk.cases([WHERE]), "--way", "tools")
    for words in ("built-in (way: tools)", "stood in", "opening_hours, refund_order"):
        assert words in printed
