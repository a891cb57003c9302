"""What the router is asked about."""

from datetime import date
from typing import Literal, Self

from skills_app.core.record import Record

Role = Literal["system", "user", "assistant", "tool"]


class Message(Record):
    role: Role
    content: str


class Conversation(Record):
    messages: tuple[Message, ...]
    # What "tomorrow" is counted from. Without it, relative dates are not resolved.
    today: date | None = None

    @classmethod
    def of(cls, message: str, today: date | None = None) -> Self:
        return cls(messages=(Message(role="user", content=message),), today=today)

    @property
    def latest_index(self) -> int | None:
        """Where the user's latest message is."""
        spoken = [index for index, message in enumerate(self.messages) if message.role == "user"]
        return spoken[-1] if spoken else None

    @property
    def latest(self) -> str:
        index = self.latest_index
        return "" if index is None else self.messages[index].content
