from hypothesis import given, settings
from hypothesis import strategies as st

from skills_app.analysis.ideas.idea import seeds_of
from skills_app.analysis.kept_aside import split_cases
from skills_app.analysis.tuning.cases import part_sizes, telling
from skills_app.analysis.tuning.settings import suggest
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.core.routing.router import Router
from skills_app.core.skill import Definition, Example, Skill, Wording

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
texts = st.lists(
    st.from_regex(r"[a-z包裹退款]{1,6}( [a-z]{1,6}){0,2}", fullmatch=True), max_size=12
)


def cases_of(messages, skills=("track",)):
    return [Case(conversation=Conversation.of(each), skills=skills) for each in messages]


def shop(examples=()):
    examples = tuple(Example(user=each) for each in examples)
    definition = Definition(wording=Wording(summary="Tracks a parcel"), examples=examples)
    return Catalogue(skills=(Skill(name="track", definition=definition),))


def said(cases):
    return {case.message for case in cases}


@quick
@given(texts, texts)
def test_a_message_keeps_its_side_whatever_its_label_spelling_or_company(messages, others):
    before = split_cases(cases_of(messages), shop())
    twins = [f"{each.upper()}!" for each in reversed(messages)]
    after = split_cases(cases_of([*others, *twins], skills=()), shop())
    assert sum(map(len, before)) == len(messages)
    for was, now in zip(before, after, strict=True):
        assert {f"{each.upper()}!" for each in said(was)} <= said(now)


@quick
@given(texts, texts, texts)
def test_no_feature_learns_from_a_case_that_judges_another(typed, examples, generated):
    messages, catalogue = [*typed, *examples, *generated], shop(examples)
    cases = cases_of(messages)
    wording = split_cases(cases, catalogue, generated)
    tuning = split_cases(telling(catalogue, cases), catalogue, generated)
    seeds = seeds_of(catalogue.skills[0], cases)
    assert wording.kept_aside == tuning.kept_aside
    learnt = said([*wording.choosing, *tuning.choosing, *seeds]) | {*examples, *generated}
    assert not said(wording.kept_aside) & learnt
    assert part_sizes(catalogue, messages, generated) == tuple(map(len, tuning))


def test_about_a_third_are_kept_aside_and_the_seed_decides_which():
    cases = cases_of(f"Message {number}" for number in range(600))
    kept_aside = split_cases(cases, shop()).kept_aside
    assert 170 < len(kept_aside) < 230
    assert kept_aside != split_cases(cases, shop(), seed="another").kept_aside


def test_tuning_is_judged_on_the_shared_split():
    messages = [f"Tracks a parcel {number}" for number in range(90)]
    cases, generated = cases_of(messages), messages[:20]

    def routers(*catalogues):
        return [Router(each, None) for each in catalogues]

    found = suggest(shop(), cases, routers, lambda done, total: None, generated=generated)
    choosing, kept_aside = split_cases(cases, shop(), generated)
    assert (found.chosen_on, found.summary.cases) == (len(choosing), len(kept_aside))
