"""Taking secrets out of whatever data holds a copy of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from skills_app.core.lint.credentials import BLANK
from skills_app.core.lint.secrets import held_secrets, line_in, shown_path
from skills_app.core.skill import Definition

_LONGEST_CLUE = 40
_OWN_LINE = 16


@dataclass(frozen=True)
class Withdrawal:
    # Attachments, each as its path and its base64.
    files: frozenset[tuple[str, str]]
    values: frozenset[str]

    @classmethod
    def of(cls, definitions: Iterable[Definition], *, is_file: bool, place: str) -> Self:
        """Every secret that any of them has in that place."""
        files, values = set(), set[str]()
        for definition in definitions:
            for held in held_secrets(definition):
                if (held.is_file, held.place) == (is_file, place):
                    values |= held.values
            files |= {
                (each.path, each.base64)
                for each in definition.attachments
                if is_file and shown_path(each) == place and line_in(each) is not None
            }
        # A private key has many lines, and a comparison's result may quote just one.
        values |= {line for value in values for line in value.split() if len(line) >= _OWN_LINE}
        return cls(frozenset(files), frozenset(values))

    @cached_property
    def clues(self) -> set[str]:
        """Any copy has one of these in it, however its JSON was escaped."""
        texts = (*self.values, *(content for _path, content in self.files))
        runs = (re.findall(r"[A-Za-z0-9]+", text[:1000]) or [""] for text in texts)
        return {max(each, key=len)[:_LONGEST_CLUE] for each in runs}

    def applied_to(self, data: Any) -> Any:
        """JSON data without the files, and with the values blanked."""
        if isinstance(data, str):
            for value in self._longest_first:
                data = data.replace(value, BLANK)
            return data
        if isinstance(data, list):
            return [self.applied_to(each) for each in data if not self._is_file(each)]
        if isinstance(data, dict):
            return {self.applied_to(key): self.applied_to(each) for key, each in data.items()}
        return data

    @cached_property
    def _longest_first(self) -> list[str]:
        return sorted(self.values, key=len, reverse=True)

    def _is_file(self, item: Any) -> bool:
        return (
            isinstance(item, dict)
            and "base64" in item
            and ((str(item.get("path")), str(item["base64"])) in self.files)
        )
