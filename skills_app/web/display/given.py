"""What an assistant's model is given of a skill, marked against what it is given today."""

import json
from collections.abc import Iterator
from itertools import starmap

from django.utils.translation import gettext as _

from skills_app.analysis.diff import diff_words
from skills_app.analysis.reading import Given
from skills_app.core.schema import subschemas
from skills_app.core.skill import Schema
from skills_app.web.display.diffs import Field, FieldDiff
from skills_app.web.display.values import parameter_facts, show_named


def describe_given(before: Given, after: Given) -> list[FieldDiff]:
    """Every part, changed or not."""
    old, new = ({field.key: field for field in _fields(side)} for side in (before, after))
    parts = []
    for key, field in (new | old).items():
        was, now = (side[key].text if key in side else "" for side in (old, new))
        if was or now:
            parts.append(FieldDiff(key, field.label, diff_words(was, now), technical=False))
    return parts


def exactly_as_sent(given: Given) -> str:
    return json.dumps(given.tool.model_dump(), ensure_ascii=False, indent=2)


def _fields(given: Given) -> Iterator[Field]:
    yield Field("name", _("Machine name"), given.tool.name)
    yield Field("description", _("Description"), given.tool.description)
    for place, lines in _details(given.tool.parameters).items():
        label = _("Detail: %s") % place if place else _("Details to collect")
        yield Field(f"parameters.{place}", label, "\n".join(lines))
    examples = (
        " · ".join([each.user, *starmap(show_named, each.params.items())])
        for each in given.examples
    )
    yield Field("examples", _("Examples"), "\n".join(examples))
    counter = (each.user for each in given.negative_examples)
    yield Field("negative_examples", _("Counter-examples"), "\n".join(counter))


def _details(schema: Schema) -> dict[str, list[str]]:
    """What is said of each detail, nested ones included, by its dotted name."""
    said: dict[str, list[str]] = {}
    required: set[str] = set()
    for place, spec in subschemas(schema):
        if isinstance(names := spec.get("required"), list):
            required.update(f"{place}.{name}".lstrip(".") for name in names)
        lines = [str(spec[key]) for key in ("title", "description") if spec.get(key)]
        if place and place not in said:
            lines.append(" · ".join(parameter_facts(spec, required=place in required)))
        said.setdefault(place, []).extend(lines)
    return said
