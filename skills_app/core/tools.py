"""A skill as a model is shown it."""

from copy import deepcopy

from skills_app.core.catalogue import RouterSettings
from skills_app.core.record import Record
from skills_app.core.schema import subschemas
from skills_app.core.skill import UNIT, USER_MUST_SAY, Definition, Schema, Skill


class Tool(Record):
    name: str
    description: str = ""
    parameters: Schema = {}


def tool_of(skill: Skill, router: RouterSettings | None = None) -> Tool:
    definition = skill.definition
    plain = definition.plain_description if router and router.plain_descriptions else ""
    return Tool(
        name=skill.name,
        description=plain or definition.description,
        parameters=model_schema(definition),
    )


def is_worded_as(description: str, definition: Definition) -> bool:
    """Whether a tool has this wording.

    Line breaks and spacing aside, which agent frameworks change.
    """
    return description.split() in (
        definition.description.split(),
        definition.plain_description.split(),
    )


def model_schema(definition: Definition) -> Schema:
    """The parameters as a model is sent them.

    Without the console's own keywords, which strict servers refuse. A unit becomes words.
    """
    schema = deepcopy(definition.parameters)
    for _, each in subschemas(schema):
        each.pop(USER_MUST_SAY, None)
        if unit := each.pop(UNIT, None):
            each["description"] = f"{each.get('description', '')} ({unit})".lstrip()
    if "type" not in schema:
        schema = {"type": "object", "properties": {}} | schema
    return schema
