"""What a first skill, or a first table of cases, can start from."""

from functools import cache
from pathlib import Path

from django.utils import translation
from django.utils.translation import gettext as _

from skills_app.core.case import Case
from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.core.text import has_chinese
from skills_app.formats.skills.read import read_skills
from skills_app.queries.catalogue import live_edition


@cache
def starter_skills(*, in_chinese: bool = False) -> Catalogue:
    name = "starters.zh.yaml" if in_chinese else "starters.yaml"
    return read_skills(Path(__file__).parents[1] / name).catalogue


def template_cases() -> list[Case]:
    """With a row for a skill of this console, where there is one, to show the spelling."""
    skills = [skill for skill in live_edition().skills if skill.definition.examples][:1]
    rows = [
        Case(
            conversation=Conversation.of(example.user),
            skills=(skill.name,),
            params=example.params or None,
        )
        for skill in skills
        for example in skill.definition.examples[:1]
    ]
    # In the language of the skills, and not the reader's.
    with translation.override("zh-hans" if any(has_chinese(row.message) for row in rows) else "en"):
        unwanted = Conversation.of(_("A message that no skill should answer"))
    return [*rows, Case(conversation=unwanted, kind="negative")]
