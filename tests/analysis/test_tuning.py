import pytest

from skills_app.analysis.kept_aside import split_cases
from skills_app.analysis.tuning.settings import suggest
from skills_app.analysis.tuning.sizes import best_size, reaches
from skills_app.analysis.tuning.thresholds import Sighting, bands, best_confidence, best_min_score
from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue, RouterSettings
from skills_app.core.conversation import Conversation
from skills_app.core.routing.router import Router
from skills_app.core.skill import Definition, Example, Skill, Wording


def case(text="Hello", *skills, **fields):
    return Case(conversation=Conversation.of(text), skills=skills, **fields)


def served(score, confidence=None, **fields):
    return Sighting(case("Hello", "track", **fields), True, score, True, confidence)


def stray(score, confidence=None):
    return Sighting(case(), False, score, False, confidence)


def test_the_cases_kept_aside_have_no_say_in_the_settings():
    wording, example = Wording(summary="Tracks a parcel"), Example(user="Find my box")
    skill = Skill(name="track", definition=Definition(wording=wording, examples=(example,)))
    cases = [case(f"Tracks a parcel {n}", "track") for n in range(30)]
    parts = split_cases(cases + [case(f"Railway tracks {n}") for n in range(30)], Catalogue())

    def tuned(*cases):
        def routers(*catalogues):
            return [Router(each, None) for each in catalogues]

        return suggest(Catalogue(skills=(skill,)), cases, routers, lambda done, total: None)

    found = tuned(*parts.choosing, *parts.kept_aside, case("Find my box", "track"))
    misled = tuned(*parts.choosing, *(each.replace(skills=("track",)) for each in parts.kept_aside))
    assert found.edits and found.edits == misled.edits
    assert (found.summary.verdict, misled.summary.verdict) == ("better", "worse")
    assert (found.summary.cases, found.repeats_example) == (len(parts.kept_aside), 1)


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ([served(0.7)] * 5 + [stray(0.3)] * 5, 0.51),
        ([served(0.7)] * 5 + [stray(0.3)], 0.25),
        ([served(0.1)] * 9, 0.25),
        ([served(0.1)] * 9 + [stray(0.05)] * 5, 0.08),
        ([served(0.28, must_pass=True)] + [stray(0.3)] * 5, 0.25),
    ],
    ids=["mid-gap", "one case is too few", "no negatives", "with negatives", "must pass"],
)
def test_the_weakest_match_moves_only_on_evidence(seen, expected):
    assert best_min_score(seen, 0.25) == expected


def test_a_model_that_is_right_when_unsure_is_trusted_more():
    seen = [served(0.2, confidence=0.3)] * 6
    assert best_confidence(seen, RouterSettings()) == (0.3, 0.6)


@pytest.mark.parametrize(
    ("needed", "current", "expected"),
    [
        ([1] * 40 + [7] * 3, 5, 8),
        ([1] * 40 + [7], 5, 5),
        ([1] * 40, 5, 5),
        ([1] * 200 + [4, None], 5, 3),
        ([1] * 200 + [9] * 5, 0, 10),
        ([1] * 200 + [30] * 5, 0, 0),
        ([], 5, 5),
    ],
)
def test_the_shortlist_is_as_short_as_the_evidence_allows(needed, current, expected):
    assert best_size(reaches(needed, current, 50), current) == expected


def test_a_score_on_an_edge_is_counted_in_the_band_that_it_opens():
    found = bands([(0, False), (0.35, True), (1, True)])
    assert (found[0].wrong, found[7].right, found[19].right) == (1, 1, 1)
