"""Conversations and traces as runtimes send them, and decisions as they get them back."""

from datetime import UTC, date, datetime
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from skills_app.core.conversation import Conversation, Message, Role, ToolCall
from skills_app.core.decision import Call, Candidate, Decision, Outcome, Usage
from skills_app.core.finding import BadInput, bad_input
from skills_app.core.skill import NO_SKILL
from skills_app.core.tools import Tool
from skills_app.core.trace import Exchange, Run
from skills_app.wire.base import Id, Name, Wire
from skills_app.wire.documents import read_json
from skills_app.wire.messages import in_chat_shape, label_of, text_of

MOST_MESSAGES = 1_000
LONGEST_CONVERSATION = 1_000_000
MOST_TRACES = 5_000
MOST_CALLS = 100

_ROLES = {"developer": "system", "function": "tool", "human": "user", "ai": "assistant"}


def _arguments(written: Any) -> Any:
    try:
        return read_json(written or "{}") if isinstance(written, str | None) else written
    except BadInput as error:
        raise ValueError("should be an object, or a string that holds one as JSON") from error


Words = Annotated[str, Field(max_length=LONGEST_CONVERSATION), BeforeValidator(text_of)]


class WireMessage(Wire):
    usual = {"function_call", "refusal", "annotations", "audio"}
    # Those of the Responses API's items.
    usual |= {"type", "id", "status", "call_id", "arguments", "input", "output"}

    role: Annotated[Role, BeforeValidator(lambda role: _ROLES.get(str(role), role))]
    content: Annotated[str, BeforeValidator(text_of)] = ""
    tool_calls: list[ToolCall] = Field(default=[], max_length=MOST_MESSAGES)
    tool_call_id: Annotated[str, BeforeValidator(label_of)] = ""
    name: Annotated[str, BeforeValidator(label_of)] = ""
    # Those among the parts of its content.
    results: SkipJsonSchema[list[Message]] = Field(default=[], max_length=MOST_MESSAGES)

    @model_validator(mode="before")
    @classmethod
    def _in_one_shape(cls, written: Any) -> Any:
        return in_chat_shape(written) if isinstance(written, dict) else written

    def messages(self) -> list[Message]:
        """One for each result that it holds, and one for the rest."""
        if self.results and not self.content:
            return self.results
        own = Message(
            role=self.role,
            content=self.content,
            tool_calls=tuple(self.tool_calls) if self.role == "assistant" else (),
            tool_call_id=self.tool_call_id if self.role == "tool" else "",
            name=self.name,
        )
        return [*self.results, own]


class Spoken(Wire):
    model_config = ConfigDict(extra="forbid")

    messages: list[WireMessage] = Field(min_length=1, max_length=MOST_MESSAGES)
    conversation_id: Id | None = None
    user_id: Id | None = None
    today: date | None = None

    @field_validator("messages")
    @classmethod
    def _is_a_conversation(cls, messages: list[WireMessage]) -> list[WireMessage]:
        read = [message for each in messages or () for message in each.messages()]
        if messages and not any(message.role == "user" for message in read):
            raise ValueError("should include a message from the user")
        if sum(message.length for message in read) > LONGEST_CONVERSATION:
            raise ValueError(f"should hold at most {LONGEST_CONVERSATION} characters")
        return messages

    def conversation(self, today: date | None) -> Conversation:
        messages = tuple(message for each in self.messages or () for message in each.messages())
        return Conversation(messages=messages, today=self.today or today)


class WireRun(Wire):
    """What came of a call."""

    result: Any = None
    error: str | None = Field(default=None, max_length=2_000)
    run_ms: float | None = Field(default=None, ge=0, allow_inf_nan=False)

    @property
    def told(self) -> dict[str, Any]:
        """The fields of a `Run` that were sent."""
        parts = {"result": self.result, "failure": self.error, "run_ms": self.run_ms}
        return {name: value for name, value in parts.items() if value is not None}


class WireCall(WireRun):
    skill: Name
    arguments: Annotated[dict[str, Any], BeforeValidator(_arguments)] = {}


class WireTool(Wire):
    usual = {"type", "function", "strict", "input_schema", "inputSchema", "title", "annotations"}

    name: Name
    description: str | None = None
    parameters: dict[str, Any] | None = None
    score: float | None = Field(default=None, ge=0, le=1)
    closest: str | None = None

    @property
    def candidate(self) -> Candidate:
        return Candidate(name=self.name, score=self.score, closest=self.closest or "")


def _tool(written: Any) -> Any:
    """A name, or a definition in OpenAI's, Anthropic's or MCP's shape."""
    if not isinstance(written, dict):
        return {"name": written}
    tool = written | written["function"] if isinstance(written.get("function"), dict) else written
    return {"parameters": tool.get("input_schema") or tool.get("inputSchema")} | tool


class WireUsage(Wire):
    usual = set(Usage.model_fields)

    input_tokens: int = Field(default=0, ge=0)
    output_tokens: int = Field(default=0, ge=0)


class Sequel(WireRun):
    """What came of a decision. It may be sent with the trace or after it.

    Its own `result`, `error` and `run_ms` are of all the calls together.
    """

    id: Name
    # In the order of the trace's calls, with `{}` for one of which there is nothing to tell.
    calls: list[WireRun] = Field(default=[], max_length=MOST_CALLS)
    # What the assistant told the customer once it had the results.
    answer: Words = ""
    completed: bool | None = None

    def applied_to(self, exchange: Exchange) -> Exchange:
        """What was not sent stays as it was."""
        pairs = zip(exchange.call_runs, self.calls, strict=False)
        runs: dict[int, Run] = {at: run.replace(**new.told) for at, (run, new) in enumerate(pairs)}
        return exchange.with_runs(runs).replace(
            **self.told,
            answer=self.answer or exchange.answer,
            completed=exchange.completed if self.completed is None else self.completed,
        )


class SentTrace(Spoken, Sequel):
    model_config = ConfigDict(extra="ignore")

    # Null from a sender that sees only the calls.
    messages: list[WireMessage] | None = Field(  # type: ignore[assignment]
        min_length=1, max_length=MOST_MESSAGES
    )
    agent: Id | None = None
    outcome: Outcome | None = None
    missed: list[Annotated[WireTool, BeforeValidator(_tool)]] = Field(default=[], max_length=100)
    offered: list[Annotated[WireTool, BeforeValidator(_tool)]] | None = Field(
        default=None, max_length=10_000
    )
    calls: list[WireCall] = Field(default=[], max_length=MOST_CALLS)  # type: ignore[assignment]
    time: datetime | None = None
    release: int | None = Field(default=None, ge=1, lt=2**31)
    model: Id | None = None
    # The model's reasoning, and what it said to the customer beside its calls or in their place.
    reason: str | None = None
    reply: Words = ""
    confidence: float | None = Field(default=None, ge=0, le=1)
    duration_ms: float | None = Field(default=None, ge=0)
    usage: WireUsage | None = None

    @field_validator("time")
    @classmethod
    def _is_recent(cls, time: datetime | None) -> datetime | None:
        if time and not 1970 <= time.year < 3000:
            raise ValueError("should be between the years 1970 and 3000")
        return time and time.replace(tzinfo=time.tzinfo or UTC)

    @model_validator(mode="after")
    def _tells_of_something(self) -> Self:
        if self.messages is None and not self.calls:
            detail = "may be null only if there are calls"
            raise bad_input("field_invalid", field="messages", detail=detail)
        return self

    def exchange(self, today: date) -> Exchange:
        offered = self.offered or []
        decision = Decision(
            outcome=self.outcome or ("call" if self.calls else "none"),
            router=self.model or "",
            calls=tuple(Call(skill=call.skill, arguments=call.arguments) for call in self.calls),
            shortlist=tuple(tool.candidate for tool in offered),
            missed=tuple(tool.candidate for tool in self.missed),
            reason=self.reason or "",
            reply=self.reply,
            confidence=self.confidence,
            usage=Usage(**self.usage.model_dump()) if self.usage else Usage(),
            duration_ms=self.duration_ms,
        )
        tools = tuple(
            Tool(
                name=each.name, description=each.description or "", parameters=each.parameters or {}
            )
            for each in offered
            if each.description or each.parameters
        )
        exchange = Exchange(
            # The sender's own day, which is the one that its "tomorrow" was counted from.
            conversation=self.conversation(self.time.date() if self.time else today),
            decision=decision,
            tools=tools,
            from_runtime=True,
        )
        is_told = self.told or self.answer or self.completed is not None
        return self.applied_to(exchange) if is_told or any(c.told for c in self.calls) else exchange


class CallToExplain(Spoken):
    model_config = ConfigDict(extra="ignore")

    id: Any = None
    skill: str = ""
    parameters: dict[str, Any] | None = None
    arguments: Annotated[dict[str, Any], BeforeValidator(_arguments)]


def decision_data(decision: Decision) -> dict[str, Any]:
    """The part of a decision that commands and the API promise."""
    return {
        "outcome": decision.outcome,
        "skill": decision.skill or NO_SKILL,
        "shortlist": [candidate.name for candidate in decision.shortlist],
        "arguments": decision.arguments,
        "origins": decision.origins,
        "calls": [{"skill": call.skill, "arguments": call.arguments} for call in decision.calls],
        "questions": [question.model_dump() for question in decision.questions],
        "options": list(decision.options),
        "router": decision.router,
        "reason": decision.reason,
        "confidence": decision.confidence,
        "reply": decision.reply,
    }
