"""Which number a new version of a skill gets."""

from random import Random

import pytest

from skills_app.analysis.versioning import bump_between, next_number
from skills_app.core.skill import USER_MUST_SAY, Definition, Wording

TEXT = {"type": "string"}
BUMPS = ["patch", "minor", "major"]


def taking(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def bump(old, new):
    return bump_between(Definition(parameters=old), Definition(parameters=new))


def test_wording_is_a_patch_and_a_level_is_major():
    assert bump_between(Definition(), Definition(wording=Wording(summary="New."))) == "patch"
    assert bump_between(Definition(), Definition(level="write")) == "major"


@pytest.mark.parametrize(
    ("old", "new", "forwards", "backwards"),
    [
        ({}, taking(), "patch", "patch"),
        (
            taking(a=TEXT),
            taking(a=TEXT | {"description": "A", "examples": ["x"]}),
            "patch",
            "patch",
        ),
        (taking("a", "b", a=TEXT, b=TEXT), taking("b", "a", b=TEXT, a=TEXT), "patch", "patch"),
        ({}, taking(a=TEXT), "minor", "major"),
        (taking(), taking(description=TEXT), "minor", "major"),
        (taking("a", a=TEXT), taking(a=TEXT), "minor", "major"),
        (taking(a={"enum": [1]}), taking(a={"enum": [1, 2]}), "minor", "major"),
        (taking(a={"items": taking()}), taking(a={"items": taking(b=TEXT)}), "minor", "major"),
        (taking(a=TEXT), taking(a=TEXT | {USER_MUST_SAY: True}), "minor", "minor"),
        (taking(), taking("a", a=TEXT), "major", "major"),
        (taking(a=TEXT), taking(b=TEXT), "major", "major"),
        (taking(a=TEXT), taking(a={"type": "integer"}), "major", "major"),
        (taking(a=TEXT), taking(a=True), "major", "major"),
    ],
)
def test_accepting_more_is_minor_and_breaking_a_caller_is_major(old, new, forwards, backwards):
    assert (bump(old, new), bump(new, old)) == (forwards, backwards)


def test_it_is_major_exactly_when_a_call_that_was_valid_no_longer_is():
    random = Random(1)

    def schema():
        names = random.sample("abc", random.randint(0, 3))
        return taking(*(n for n in names if random.random() < 0.3), **dict.fromkeys(names, TEXT))

    def valid(schema):
        calls = ["", "a", "b", "c", "ab", "ac", "bc", "abc"]
        return {c for c in calls if set(schema["required"]) <= set(c) <= set(schema["properties"])}

    for _ in range(300):
        old, new = schema(), schema()
        was, now = valid(old), valid(new)
        assert bump(old, new) == ("patch" if was == now else "minor" if was < now else "major")


@pytest.mark.parametrize(
    ("used", "kind", "wanted", "number"),
    [
        ([], "major", "", "1.0.0"),
        ([], "patch", "0.3", "0.3"),
        (["1.2.3"], "patch", "", "1.2.4"),
        (["1.2.3"], "minor", "", "1.3.0"),
        (["1.2.3"], "major", "", "2.0.0"),
        (["1.10.0", "1.9.0"], "patch", "", "1.10.1"),
        (["v2"], "minor", "", "2.1.0"),
        (["draft"], "patch", "", "0.0.1"),
        (["1.2.3"], "patch", "v3", "v3"),
        (["1.2.3"], "patch", "1.2.3", "1.2.4"),
    ],
)
def test_the_next_number(used, kind, wanted, number):
    assert next_number(used, kind, wanted=wanted) == number


def test_numbers_only_rise_whatever_a_file_asks_for():
    random, used = Random(1), []
    for step in range(100):
        wanted = random.choice(["", f"{random.randint(0, step)}.{random.randint(0, 12)}.0"])
        used.append(next_number(random.sample(used, step), random.choice(BUMPS), wanted=wanted))
    numbers = [tuple(map(int, each.split("."))) for each in used]
    assert numbers == sorted(set(numbers))
