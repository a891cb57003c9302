"""Each language has a shop of its own, with the same plot in its own words."""

from functools import cache
from pathlib import Path

import yaml

from skills_app.core.record import Record

# The console routes this assistant. The other, `main`, takes the tool list.
PHONE = "phone"
_DATA = Path(__file__).parent / "data"


class ProposedLine(Record):
    title: str
    line: str
    note: str


class Story(Record):
    first_import: str
    # The title of each, by its name.
    assistants: dict[str, str]
    people: dict[str, str]
    unreported_order: str
    report: str
    change: ProposedLine


def folder_of(language: str) -> Path:
    return _DATA if language == "en" else _DATA / language


@cache
def story_of(language: str) -> Story:
    text = (folder_of(language) / "story.yaml").read_text("utf-8")
    return Story.model_validate(yaml.safe_load(text))
