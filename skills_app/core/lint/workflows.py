"""Faults in workflows."""

from collections import deque
from collections.abc import Collection, Iterator

from skills_app.core.catalogue import Catalogue
from skills_app.core.finding import Finding
from skills_app.core.skill import Definition, Skill
from skills_app.core.workflow import names_something, placeholders, steps_of, written


def placeholder_errors(workflow: Definition) -> Iterator[Finding]:
    earlier: set[str] = set()
    for number, step in enumerate(workflow.steps, 1):
        for name in dict.fromkeys(placeholders(step.arguments)):
            if not names_something(name, workflow, earlier):
                yield Finding.of(
                    "lint_placeholder_unknown", number=number, placeholder=written(name[:100])
                )
        earlier.add(step.skill)


def step_errors(skill: Skill, catalogue: Catalogue, changed: Collection[str]) -> Iterator[Finding]:
    """Errors in the steps of workflows.

    Only those that a change to the `changed` skills has a part in.
    """
    for step in dict.fromkeys(steps_of(skill.name, catalogue)):
        if (skill.name in changed or step in changed) and step not in catalogue.by_name:
            yield Finding.of("lint_step_missing", step=step)
    # A new cycle always passes through a changed skill.
    if skill.name in changed and (cycle := _cycle_through(skill.name, catalogue)):
        path = " → ".join(catalogue.by_name[name].label for name in cycle)
        yield Finding.of("lint_step_cycle", path=path)


def _cycle_through(start: str, catalogue: Catalogue) -> list[str]:
    """The shortest way from the skill back to itself, if there is one."""
    callers: dict[str, str] = {}
    waiting = deque([start])
    while waiting and start not in callers:
        caller = waiting.popleft()
        for step in steps_of(caller, catalogue):
            if step not in callers:
                callers[step] = caller
                waiting.append(step)
    if start not in callers:
        return []
    path = [start, callers[start]]
    while path[-1] != start:
        path.append(callers[path[-1]])
    return path[::-1]
