"""Two people's edits to one skill, brought together field by field."""

from random import Random

import pytest

from skills_app.analysis.merge import changed_fields, clashes, fields_of, from_fields, merge
from skills_app.core.skill import Definition

VALUES = {
    "summary": ["Tracks.", "Finds.", "查询。"],
    "use_when": [[], ["Late"], ["Late", "Lost"]],
    "not_for": [[], [{"text": "Refunds", "instead": "refund"}]],
    "priority": [0, 1, 2],
    "examples": [[], [{"user": "Where?"}], [{"user": "Where?", "params": {"n": 1}}]],
    "extra": [{"a": 1, "b": 2}, {"b": 2, "a": 1}, {"a": True, "b": 2}],
}


def definition(**fields):
    return from_fields(fields_of(Definition()) | fields)


def triples():
    random = Random(1)
    for _ in range(150):
        yield [definition(**{k: random.choice(v) for k, v in VALUES.items()}) for _ in range(3)]


def test_edits_to_different_parts_of_the_wording_are_both_kept():
    base, mine, theirs = definition(), definition(summary="Mine."), definition(use_when=["Late"])
    assert clashes(base, mine, theirs) == []
    assert merge(base, mine, theirs) == definition(summary="Mine.", use_when=["Late"])


def test_the_same_edit_on_both_sides_is_no_clash():
    assert clashes(definition(), definition(priority=1), definition(priority=1)) == []


@pytest.mark.parametrize(("give_way", "kept"), [([], "Mine."), (["summary"], "Theirs.")])
def test_giving_way_in_a_clash_keeps_my_other_edits(give_way, kept):
    sides = definition(), definition(summary="Mine.", priority=3), definition(summary="Theirs.")
    assert clashes(*sides) == ["summary"]
    assert merge(*sides, give_way=give_way) == definition(summary=kept, priority=3)


@pytest.mark.parametrize("edited", [{"b": 2, "a": 1}, {"a": True, "b": 2}])
def test_key_order_and_the_kind_of_a_value_count_as_changes(edited):
    assert changed_fields(definition(extra={"a": 1, "b": 2}), definition(extra=edited)) == ["extra"]


def test_merging_with_a_side_that_changed_nothing_gives_the_other():
    for base, mine, theirs in triples():
        assert merge(base, mine, base).digest == mine.digest
        assert merge(base, base, theirs).digest == theirs.digest


def test_an_edit_is_lost_only_in_a_clash():
    for base, mine, theirs in triples():
        merged, clashing = merge(base, mine, theirs), clashes(base, mine, theirs)
        assert not set(changed_fields(mine, merged)) & set(changed_fields(base, mine))
        lost = set(changed_fields(theirs, merged)) & set(changed_fields(base, theirs))
        assert lost == set(clashing)


def test_giving_way_in_every_clash_is_the_merge_that_the_other_side_would_make():
    for base, mine, theirs in triples():
        yielding = merge(base, mine, theirs, give_way=clashes(base, mine, theirs))
        assert yielding.digest == merge(base, theirs, mine).digest
