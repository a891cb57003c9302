"""What outlives a pause for confirmation: what has run, what was agreed, and what is asked."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from typing import Any

from skills_app.core.decision import Call
from skills_app.core.skill import Skill
from skills_app.runtime.confirmations import Confirmations
from skills_app.runtime.inputs import Request
from skills_app.runtime.wording import Words


@dataclass(frozen=True)
class Done:
    # What later steps read, and what the agent is shown.
    whole: Any
    shown: Any
    summary: str
    is_trimmed: bool


@dataclass(frozen=True)
class Question:
    """A confirmation to put to the user."""

    fingerprint: str
    token: str
    skill: Skill
    call: Call
    text: str


@dataclass
class Progress:
    """Of one call of a turn, with its steps. Both collections are by fingerprint."""

    confirmations: Confirmations
    request: Request
    # Sets this call apart from the others of its turn.
    scope: list[Any]
    confirmed: set[str] = field(default_factory=set)
    done: dict[str, Done] = field(default_factory=dict)
    question: Question | None = None
    # Spent in handlers. None until one has run.
    run_ms: float | None = None

    def fingerprint(self, skill: str, arguments: dict[str, Any], repeat: int = 0) -> str:
        text = json.dumps([self.scope, skill, arguments, repeat], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:32]

    def ask(self, fingerprint: str, skill: Skill, call: Call) -> Question:
        """The same question and token each time, until `renew`."""
        if not (self.question and self.question.fingerprint == fingerprint):
            token = self.confirmations.issue(self.request, fingerprint)
            text = Words.of(self.request.conversation).confirmation(skill, call)
            self.question = Question(fingerprint, token, skill, call, text)
        return self.question

    def renew(self) -> None:
        """Gives the question a new token, if its own can no longer be used."""
        if (old := self.question) and not self.accepts(old.token):
            token = self.confirmations.issue(self.request, old.fingerprint)
            self.question = replace(old, token=token)

    def accepts(self, token: str) -> bool:
        """Whether the token would confirm the question now."""
        asked = self.question
        return bool(asked and self.confirmations.is_open(self.request, asked.fingerprint, token))

    def take(self, fingerprint: str, tokens: set[str]) -> bool:
        """Whether the call is confirmed, already or by spending one of the tokens."""
        if fingerprint in self.confirmed:
            return True
        if any(self.confirmations.spend(self.request, fingerprint, each) for each in tokens):
            self.confirmed.add(fingerprint)
            self.question = None
            return True
        if tokens:
            self.renew()
        return False
