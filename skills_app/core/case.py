"""A test message, with what should happen to it."""

from typing import Any, Literal

from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.core.record import Record, digest
from skills_app.core.skill import NO_SKILL

Kind = Literal["typical", "negative", "boundary", "multi-intent"]
# How a table spells "the assistant should ask back". The space keeps it from being a skill's name.
ASK_BACK = "ask back"


class Case(Record):
    conversation: Conversation
    # In a multi-intent case all of these should be called; otherwise any one of them is right.
    # With none, and without `ask_back`, no skill should fire.
    skills: tuple[str, ...] = ()
    ask_back: bool = False
    # None: not checked. Empty: the conversation gives none.
    params: dict[str, Any] | None = None
    kind: Kind = "typical"
    must_pass: bool = False
    note: str = ""
    # Names. With none, it is for every assistant that has its skills.
    assistants: tuple[str, ...] = ()
    # Nobody wrote it as a test: it is a line of a skill that has no test messages.
    probe: bool = False

    def applies_to(self, catalogue: Catalogue) -> bool:
        """Whether the assistant that gets this catalogue is tested with it."""
        if self.assistants:
            return catalogue.assistant in self.assistants
        has = [name in catalogue.by_name for name in self.skills]
        return all(has) or (any(has) and self.kind != "multi-intent")

    @property
    def message(self) -> str:
        return self.conversation.latest

    @property
    def expected(self) -> str:
        """The label, as the `expected_skill` column spells it."""
        labels = [*self.skills, *([ASK_BACK] if self.ask_back else [])]
        return "|".join(labels) or NO_SKILL

    @property
    def digest(self) -> str:
        """The case's fingerprint. Covers what can change a result, so not the note."""
        return digest(self.replace(note="").data())
