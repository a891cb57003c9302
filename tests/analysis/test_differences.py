"""What a reviewer is shown of how two catalogues differ."""

from random import Random

import pytest

from skills_app.analysis.assistants import Assistant, Edition
from skills_app.analysis.differences import assistant_differences, differences
from skills_app.core.catalogue import Catalogue, RouterSettings
from skills_app.core.skill import STANDARD_LEVELS, Definition, Skill

TRACK = Skill(name="track", definition=Definition(), version="1.0.0")
EDITS = {
    "title": "Track it",
    "owner": "Logistics",
    "definition": Definition(priority=1),
    "permission": STANDARD_LEVELS["write"],
}


def of(*skills):
    return Catalogue(skills=skills)


@pytest.mark.parametrize("field", sorted(Skill.model_fields.keys() - {"name", "version"}))
def test_every_field_of_a_skill_is_a_difference_of_its_own(field):
    [found] = differences(of(TRACK), of(TRACK.replace(**{field: EDITS[field]})))
    assert list(found.parts) == [field]


def test_a_new_number_or_another_order_is_no_difference():
    other = TRACK.replace(name="other")
    assert differences(of(TRACK, other), of(other, TRACK.replace(version="2.0.0"))) == []


def test_a_new_name_is_one_skill_added_and_one_retired():
    renamed = TRACK.replace(name="find")
    assert differences(of(TRACK), of(renamed)) == [("find", None, renamed), ("track", TRACK, None)]


def test_the_differences_lead_from_one_catalogue_to_the_other_and_back():
    random = Random(1)

    def catalogue():
        names = random.sample("abcd", random.randint(0, 4))
        edits = (dict(random.sample(list(EDITS.items()), random.randint(0, 1))) for _ in names)
        return of(*(TRACK.replace(name=n, **edit) for n, edit in zip(names, edits, strict=True)))

    for _ in range(200):
        old, new = catalogue(), catalogue()
        found = differences(old, new)
        applied = old.by_name | {each.name: each.new for each in found}
        assert {name: skill for name, skill in applied.items() if skill} == new.by_name
        assert all(each.old != each.new for each in found)
        assert differences(new, old) == [(name, after, before) for name, before, after in found]


def router_differences(old, new):
    editions = (Edition(assistants=(Assistant(router=each),)) for each in (old, new))
    return assistant_differences(*editions).get("main", {})


def test_only_the_router_settings_that_differ_are_given_and_one_is_not_true():
    old = RouterSettings(request_fields={"think": 1})
    assert router_differences(old, old.replace()) == {}
    assert router_differences(old, old.replace(top_k=3)) == {"top_k": (5, 3)}
    new = RouterSettings(request_fields={"think": True})
    assert list(router_differences(old, new)) == ["request_fields"]
