"""What an assistant reads of its skills, which is all that advice and studies may go by."""

from typing import NamedTuple

from skills_app.analysis.assistants import Assistant, Edition
from skills_app.core.catalogue import Catalogue, Way
from skills_app.core.record import digest
from skills_app.core.skill import Example, NegativeExample, Skill
from skills_app.core.tools import Tool, tool_of


class Given(NamedTuple):
    """What the model that chooses is given of one skill."""

    tool: Tool
    examples: tuple[Example, ...]
    negative_examples: tuple[NegativeExample, ...]


class ExampleReach(NamedTuple):
    """The assistants that have a skill, by whether they read its examples."""

    reached: list[Assistant]
    missed: list[Assistant]


def example_reach(edition: Edition, skill: str) -> ExampleReach:
    having = [each for each in edition.assistants if each.has(skill)]
    return ExampleReach(
        reached=[each for each in having if each.way == "route"],
        missed=[each for each in having if each.way == "tools"],
    )


def as_read(skill: Skill, way: Way) -> Skill:
    return Catalogue(skills=(skill,), way=way).as_read[0]


def given_to(catalogue: Catalogue, skill: Skill) -> Given:
    """A chat model is sent the first few examples. The built-in router reads them all."""
    router, read = catalogue.router, as_read(skill, catalogue.way).definition
    if catalogue.way == "route" and not router.model:
        return Given(tool_of(skill), read.examples, read.negative_examples)
    most = router.examples_shown
    return Given(tool_of(skill, router), read.examples[:most], read.negative_examples[:most])


def reading_digest(catalogue: Catalogue) -> str:
    """Changes with the way, and not with an example that the assistant never sees."""
    if catalogue.way == "route":
        return catalogue.digest
    return digest([catalogue.way, catalogue.replace(skills=catalogue.as_read).digest])
