"""Which edits a comparison stops when the built-in router chooses, here by spelling alone."""

import pytest

from skills_app.analysis.evaluation.blind_spots import blind_spots
from skills_app.analysis.evaluation.comparison import compare
from skills_app.analysis.evaluation.descriptions import lost_skills
from skills_app.analysis.evaluation.edit import Edit
from skills_app.analysis.evaluation.probes import MOST_PROBES, probes_for
from skills_app.analysis.evaluation.result import Arm
from skills_app.analysis.evaluation.summary import summarise
from skills_app.analysis.evaluation.ties import is_near_tie
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue, RouterSettings
from skills_app.core.conversation import Conversation, Message
from skills_app.core.decision import Call, Candidate, Decision
from skills_app.core.routing.router import Router
from skills_app.core.skill import Definition, Example, Skill, Wording
from skills_app.i18n import say

# A summary, an example and a test message.
ENGLISH = {
    "parcel": ("Tracks a parcel until delivery.", "Track my parcel", "Is my parcel delivery late?"),
    "refund": ("Refunds money to the card.", "Refund money to my card", "Refund the money please"),
    "hours": ("Lists store opening hours.", "Store opening hours?", "What are the opening hours?"),
}
CHINESE = {
    "parcel": ("查询包裹的物流进度。", "查询我的包裹", "包裹的物流到哪了"),
    "refund": ("把退款退回银行卡。", "退款退回我的银行卡", "我要退款到银行卡"),
    "hours": ("列出门店的营业时间。", "门店营业时间", "营业时间是几点"),
}
both_ways = pytest.mark.parametrize("way", ["tools", "route"])
both_languages = pytest.mark.parametrize("shop", [ENGLISH, CHINESE], ids=["en", "zh"])


def catalogue(shop=ENGLISH, way="route", **edits):
    """An edit is a summary, or fields of the definition."""
    skills = []
    for name, (summary, example, _message) in shop.items():
        edit = edits.get(name, {})
        fields = {"wording": Wording(summary=edit)} if isinstance(edit, str) else edit
        given = {"wording": Wording(summary=summary), "examples": (Example(user=example),)}
        skills.append(Skill(name=name, definition=Definition(**given | fields)))
    return Catalogue(skills=tuple(skills), way=way, router=RouterSettings(embedder="none"))


def cases_of(shop, *names):
    return [Case(conversation=Conversation.of(shop[n][2]), skills=(n,)) for n in names or shop]


def results(a, b, cases):
    routers = Router(a, None), Router(b, None)
    tried = [*cases, *probes_for(a, b, cases)]
    return [each for _, each in compare(*routers, tried, lost=lost_skills(*routers, cases))]


def broken(shop, way, cases, **edits):
    found = results(catalogue(shop, way), catalogue(shop, way, **edits), cases)
    return {(each.case.expected, each.by) for each in found if each.movement == "broken"}


@both_ways
@both_languages
@pytest.mark.parametrize("summary", ["Does things.", "处理事情。", "", None])
def test_a_description_that_is_emptied_or_another_skills_breaks_its_cases(shop, way, summary):
    found = broken(
        shop, way, cases_of(shop), parcel=shop["hours"][0] if summary is None else summary
    )
    assert found & {("parcel", "description"), ("parcel", "skill")}


def test_examples_and_use_when_lines_do_not_hide_a_ruined_summary():
    lines = ("A parcel delivery is late",)
    a, b = (
        catalogue(parcel={"wording": Wording(summary=summary, use_when=lines)})
        for summary in (ENGLISH["parcel"][0], "Does things.")
    )
    [result] = results(a, b, cases_of(ENGLISH))[:1]
    assert (result.b.passed, result.movement, result.by) == (True, "broken", "description")


@both_ways
@both_languages
@pytest.mark.parametrize("tested", [(), ("parcel",)])
def test_a_few_neutral_words_break_nothing(shop, way, tested):
    padded = f"{shop['parcel'][0]} {'Reply politely.' if shop is ENGLISH else '回答要有礼貌。'}"
    assert broken(shop, way, cases_of(shop, *tested), parcel=padded) == set()


@both_ways
@both_languages
def test_widening_over_a_neighbour_is_stopped_with_or_without_its_test_messages(shop, way):
    wide = f"{shop['parcel'][0]} {shop['refund'][0]}"
    assert broken(shop, way, cases_of(shop, "parcel"), parcel=wide) == {("refund", "probe")}
    [(expected, by)] = broken(shop, way, cases_of(shop), parcel=wide)
    assert expected == "refund"
    assert by != "probe"


def test_probes_come_from_untested_skills_and_only_when_something_read_has_changed():
    cases = cases_of(ENGLISH, "hours")
    [probe] = probes_for(catalogue(), catalogue(parcel="Finds a parcel."), cases)
    assert (probe.message, probe.skills, probe.probe) == (ENGLISH["refund"][1], ("refund",), True)
    assert probes_for(catalogue(), catalogue(), cases) == []


def test_of_too_many_probes_the_nearest_are_kept():
    shop = {f"a{n}": ("Plays songs.", f"Play track {n}", "") for n in range(150)} | ENGLISH
    probes = probes_for(catalogue(shop), catalogue(shop, parcel="Parcels and refunds."), [])
    assert len(probes) == MOST_PROBES
    assert ("refund",) in {probe.skills for probe in probes}


def test_examples_neither_help_nor_hurt_an_assistant_that_takes_the_tool_list():
    cases = [Case(conversation=Conversation.of("Open on Sunday?"), skills=("hours",))]
    a = catalogue(way="tools")
    b = catalogue(way="tools", hours={"examples": (Example(user="Open on Sunday?"),)})
    summary = summarise(results(a, b, cases))
    assert (summary.verdict, summary.repeats_example, summary.b.hit.of) == ("unchanged", 0, 1)
    assert "blind_examples" in {spot.code for spot in blind_spots(a, b, cases)}


def test_the_stand_in_does_not_judge_a_case_that_ends_in_a_result():
    [case] = cases_of(ENGLISH, "parcel")
    messages = (*case.conversation.messages, Message(role="tool", content="Lost"))
    cases = [case.replace(conversation=Conversation(messages=messages))]
    a, b = catalogue(), catalogue(parcel="Does things.")
    summary = summarise(results(a, b, cases))
    assert (summary.unjudged, summary.broken, summary.a.hit.of) == (1, 0, 0)
    assert "blind_results" in {spot.code for spot in blind_spots(a, b, cases)}


def test_blind_spots_name_what_the_stand_in_cannot_read():
    def worded(text):
        items = {"type": "string", "description": text}
        return {"parameters": {"properties": {"ids": {"type": "array", "items": items}}}}

    a, b = (
        catalogue(way="tools", parcel=worded("Its id")),
        catalogue(way="tools", parcel=worded("?")),
    )
    b = b.replace(router=b.router.replace(system_prompt="Be brief."))
    spots = {spot.code: say(spot) for spot in blind_spots(a, b, cases_of(ENGLISH, "parcel"))}
    assert list(spots) == [
        "blind_stand_in",
        "blind_details",
        "blind_system_prompt",
        "blind_untested",
    ]
    assert "parcel" in spots["blind_details"]
    assert "hours, refund" in spots["blind_untested"]


@pytest.mark.parametrize(
    ("edited", "runner_up", "is_tie"),
    [("parcel", 0.495, True), ("parcel", 0.4, False), ("hours", 0.495, False)],
)
def test_a_near_tie_is_a_narrow_move_between_untouched_skills(edited, runner_up, is_tie):
    def went_to(first, second):
        ranked = Candidate(name=first, score=0.5), Candidate(name=second, score=runner_up)
        decision = Decision(outcome="call", calls=(Call(skill=first),), shortlist=ranked)
        return Arm(decision=decision, passed=first == "refund")

    edit = Edit(catalogue(), catalogue(**{edited: "Something else."}))
    a, b = went_to("refund", "hours"), went_to("hours", "refund")
    assert is_near_tie(edit, a, b, [[a], [b]]) is is_tie


def test_a_message_that_an_unrelated_edit_tips_over_is_neither_fixed_nor_broken():
    shop = {
        "one": ("Lists apples today.", "", ""),
        "two": ("Lists grapes today.", "", ""),
        "six": ("Sells grapes.", "", ""),
    } | {f"x{n}": (f"Lists other things {n}.", "", "") for n in range(300)}
    shop |= {f"y{n}": ("Counts apples, grapes, hats, coats and boots.", "", "") for n in range(30)}
    a, b = (catalogue(shop, six=f"Sells nothing but rotten {x}.") for x in ("grapes", "apples"))
    message = Conversation.of("Lists apples today, lists grapes today")
    summary = summarise(
        results(a, b, [Case(conversation=message, skills=(n,)) for n in ("one", "two")])
    )
    assert (summary.verdict, summary.near_ties) == ("unchanged", 2)
