"""What the router is asked about."""

from datetime import date
from operator import not_
from typing import Any, Literal, Self

from pydantic import Field

from skills_app.core.record import Record

Role = Literal["system", "user", "assistant", "tool"]


class ToolCall(Record):
    name: str
    # As the model wrote them, so possibly not JSON.
    arguments: str
    # Empty when it was not recorded.
    id: str = ""


class Message(Record):
    role: Role
    content: str
    # What an assistant's message called. This and the rest are written only where they are used.
    tool_calls: tuple[ToolCall, ...] = Field(default=(), exclude_if=not_)
    # The call that a tool's result answers.
    tool_call_id: str = Field(default="", exclude_if=not_)
    # The tool that gave a result, or the speaker, when the sender named one.
    name: str = Field(default="", exclude_if=not_)

    @property
    def length(self) -> int:
        return len(self.content) + sum(len(call.arguments) for call in self.tool_calls)

    def as_openai(self) -> dict[str, Any]:
        """In the shape of chat completions, which is also how files and traces spell it."""
        calls = [
            {
                **({"id": call.id} if call.id else {}),
                "type": "function",
                "function": {"name": call.name, "arguments": call.arguments},
            }
            for call in self.tool_calls
        ]
        given = {"tool_calls": calls, "tool_call_id": self.tool_call_id, "name": self.name}
        said = {"role": self.role, "content": (self.content or None) if calls else self.content}
        return said | {key: value for key, value in given.items() if value}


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

    @property
    def unanswered(self) -> Self:
        """Up to the last thing that the assistant was given: a user's message or a result."""
        given = [at for at, each in enumerate(self.messages) if each.role in ("user", "tool")]
        return self.replace(messages=self.messages[: max(given, default=-1) + 1])

    @property
    def history(self) -> tuple[Message, ...]:
        """What came before the user's latest message."""
        return self.messages[: self.latest_index]

    @property
    def steps(self) -> tuple[Message, ...]:
        """What has happened since the user's latest message, such as calls and their results."""
        index = self.latest_index
        return () if index is None else self.messages[index + 1 :]
