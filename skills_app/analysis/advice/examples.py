"""Advice for an assistant that never sees examples."""

from collections.abc import Iterator

from skills_app.core.finding import Finding
from skills_app.core.skill import Definition
from skills_app.core.text import gist

_MOST_NAMED, _LONGEST_QUOTED = 3, 80


def unread_example_advice(before: Definition, after: Definition) -> Iterator[Finding]:
    """Names the examples that an edit adds and that the description does not repeat."""
    said = gist(after.description)
    old = {each.user for each in before.examples} | {e.user for e in before.negative_examples}
    added = {
        "example_unread": [each.user for each in after.examples],
        "counter_example_unread": [each.user for each in after.negative_examples],
    }
    for code, messages in added.items():
        unread = [each for each in messages if each not in old and gist(each) not in said]
        for message in unread[:_MOST_NAMED]:
            yield Finding.of(code, example=message[:_LONGEST_QUOTED])
