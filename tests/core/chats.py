"""Conversations on a fixed day."""

from datetime import date

from skills_app.core.conversation import Conversation, Message

# A Wednesday.
TODAY = date(2025, 3, 12)


def chat(*turns, today=TODAY):
    """The user speaks last, and takes turns with the assistant."""
    roles = ["user", "assistant"] * len(turns)
    messages = [
        Message(role=role, content=text) for role, text in zip(roles, turns[::-1], strict=False)
    ]
    return Conversation(messages=messages[::-1], today=today)
