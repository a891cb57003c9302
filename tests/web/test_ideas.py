import json

import pytest

from skills_app.models import EvalCase, Study
from tests.support.cast import person
from tests.support.model_server import ModelServer
from tests.support.visitor import Visitor, do_queued_runs, words
from tests.support.writing import KEPT_ASIDE, SKILLS, is_writing, open_shop, writes

URL = "/skills/track_parcel/ideas"
MISSING, MALFORMED = "A required detail is missing", "A detail is written wrongly"
CLASH, REFUSED, SLOW = "A clash", "Permission is refused", "The service takes too long"


def editor():
    return person("owner", "editor", ["Logistics"])


@pytest.fixture
def owner(db, tmp_path):
    open_shop(tmp_path)
    return editor()


def get_ideas(visitor, url=URL):
    visitor.open(url)
    visitor.press("Get ideas" if "Get ideas" in visitor.buttons else "Get more ideas")
    do_queued_runs()
    return visitor.reload()


def offered(visitor):
    """Each idea's key, by its message."""
    return {
        words(label): label.input["name"].removeprefix("tick-")
        for label in visitor.page.select("label.tick")
    }


def line(visitor, title):
    return next(li for li in visitor.page.select("#checklist li") if words(li).startswith(title))


def state(visitor, title):
    return words(line(visitor, title).select_one(".badge"))


def press_in(visitor, element, **typed):
    """Many buttons share a label, so this presses the one inside `element`."""
    button = element.button
    data = visitor.fields(button.find_parent("form")) | {button["name"]: button["value"]}
    return visitor.post(visitor.url, **data | typed)


def generated():
    return [row.case for row in EvalCase.objects.filter(generated=True)]


def test_ideas_made_by_rule_say_so_and_are_added_together(owner):
    assert "Press “Get ideas”" in owner.open(URL).text
    ideas = offered(get_ideas(owner))
    assert "made by rule" in owner.text and "I need you to track my package A-1042" in ideas
    assert owner.all(".primary") == ["Add the ticked ones"]
    assert generated() == []
    assert "Tick the ideas" in owner.press("Add the ticked ones").text

    owner.press("Add the ticked ones", **{f"tick-{key}": "on" for key in ideas.values()})
    assert f"{len(ideas)} test messages were added" in owner.text
    assert {case.message for case in generated()} == set(ideas)
    assert {(case.expected, case.kind) for case in generated()} == {
        ("track_parcel", "typical"),
        ("refund_status", "boundary"),
    }
    assert offered(owner) == {}
    assert offered(get_ideas(owner)).keys().isdisjoint(ideas)


def test_one_idea_is_added_with_another_label_and_other_choices_stay(owner):
    (message, key), (_, other), *_ = offered(get_ideas(owner)).items()
    typed = {f"expected-{key}": "none", f"expected-{other}": "refund_status", f"tick-{other}": "on"}
    other_tab = owner.another_tab()
    owner.press("Add", **typed)
    [case] = generated()
    assert (case.message, case.skills, case.kind) == (message, (), "negative")
    kept = owner.fields(owner.page.select_one("form.columns"))
    assert (kept[f"expected-{other}"], kept[f"tick-{other}"]) == (["refund_status"], ["on"])

    assert "Nothing was added" in other_tab.press("Add").text
    assert "Nothing was added" in owner.press("Add", **{f"expected-{other}": "unheard_of"}).text
    assert len(generated()) == 1


def test_the_checklist_offers_cases_that_cover_it(owner):
    owner.open(URL)
    assert [state(owner, each) for each in (MISSING, MALFORMED)] == ["Not covered"] * 2
    assert state(owner, CLASH) == "Not checked yet"

    press_in(owner, line(owner, MALFORMED))
    assert [state(owner, each) for each in (MISSING, MALFORMED)] == ["Not covered", "✓ Covered"]
    press_in(owner, line(owner, MISSING))
    assert state(owner, MISSING) == "✓ Covered"
    malformed, missing = generated()
    assert (malformed.message, malformed.params) == ("Can you track my parcel A-104?", {})
    assert missing.params == {} and "A-" not in missing.message

    get_ideas(owner)
    assert state(owner, CLASH) == "✓ Covered" and "Check a refund" in words(line(owner, CLASH))


def test_an_untested_clash_is_covered_by_a_near_miss(db, tmp_path):
    skills = [SKILLS[0], SKILLS[1] | {"examples": [{"user": "Can you track my refund?"}]}]
    open_shop(tmp_path, skills, [("Where is my parcel?", "track_parcel")])
    owner = get_ideas(editor())
    assert state(owner, CLASH) == "Not covered"
    press_in(owner, line(owner, CLASH))
    assert state(owner, CLASH) == "✓ Covered"
    assert [case.expected for case in generated()] == ["refund_status"]


def test_a_missing_reply_leads_to_the_editor(owner):
    press_in(owner.open(URL), line(owner, SLOW))
    assert owner.response.redirect_chain[0][0].endswith("/skills/track_parcel#id_reply_S2002")
    assert owner.page.find(id="id_reply_S2002")
    owner.press("Edit another skill too", reply_S2002="Please try again in a minute.")

    assert "counts once its change is published" in words(line(owner.open(URL), SLOW))
    assert "Write the reply" in words(line(owner, REFUSED))


def test_a_skill_is_checked_before_its_launch(owner):
    owner.open("/new-skill").press(
        "Create and go on editing", title="Wrap a gift", name="wrap_gift", summary="Wraps a gift."
    )
    owner.press("Edit another skill too", reply_S4001="Only the buyer can ask for that.")
    get_ideas(owner, "/skills/wrap_gift/ideas")
    assert "Not published yet" in owner.text and "these gave nothing new" in owner.text
    assert [state(owner, each) for each in (MISSING, REFUSED, SLOW)] == [
        "Not needed",
        "✓ Covered",
        "Not covered",
    ]
    owner.post(f"/changes/{owner.user.changes.get().pk}/discard")
    assert "No assistant has this skill" in owner.open("/skills/wrap_gift/ideas").text
    assert owner.buttons == []


def test_chinese_examples_give_chinese_ideas_without_personal_data(db, tmp_path):
    examples = [{"user": "帮我查询快递A-1042", "params": {"order": "A-1042"}}]
    examples += [{"user": "我的快递在哪里，电话13912345678"}]
    open_shop(tmp_path, [SKILLS[0] | {"examples": examples}], [("你好", "none")])
    owner = get_ideas(editor())
    assert "可以帮我查询包裹A-1042吗？" in offered(owner)
    assert "“帮我查询快递A-104”" in words(line(owner, MALFORMED))
    assert "13912345678" not in owner.text
    assert state(owner, CLASH) == "Not needed"


def test_a_models_ideas_are_checked_and_stay_text(committed_db, tmp_path):
    answer = {
        "paraphrases": [
            "<i>Any</i> parcel news?",
            "where is my parcel",
            3,
            "x" * 999,
            "Hid\u202eden",
        ],
        "near_misses": [
            {"message": "Where is the cash? Write to jo@real.org", "belongs_to": "refund_status"},
            {"message": "Track the storm", "belongs_to": "none"},
            {"message": "Made-up label", "belongs_to": ["drop_tables"]},
        ],
    }
    with ModelServer(writes(answer)) as server:
        open_shop(tmp_path, server=server)
        owner = get_ideas(editor())
        [asked] = filter(is_writing, server.requests)
        assert set(json.loads(asked.message)["known_messages"]).isdisjoint(KEPT_ASIDE)
        first, cash, storm = offered(owner)
        assert (first, storm) == ("<i>Any</i> parcel news?", "Track the storm")
        assert cash.endswith("@example.com")
        assert "tiny wrote these" in owner.text and "it went to “Track a parcel”" in owner.text

        server.answer = writes({"paraphrases": "None today"})
        assert get_ideas(owner).says("writing_unusable")


def test_editors_and_reviewers_may_use_it_and_only_editors_write_replies(owner):
    key = next(iter(offered(get_ideas(owner)).values()))
    study = Study.objects.get()
    for visitor in (person("support", is_support=True), person("no role")):
        assert visitor.open(URL).status == 403
        for data in ({}, {"add": key}, {"reply": "S4001"}):
            assert visitor.post(URL, **data).status == 403
    assert Visitor().open(URL).url.startswith("/sign-in")
    assert (Study.objects.get(), generated()) == (study, [])

    reviewer = person("reviewer", "reviewer", ["After-sales"]).open(URL)
    assert "Write the reply" not in reviewer.buttons
    assert "1 test message was added" in reviewer.press("Add").text
    assert reviewer.post(URL, reply="S4001").status == 403
    assert "Write the reply" in person("other", "editor", ["After-sales"]).open(URL).buttons
