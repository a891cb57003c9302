"""An assistant that passes single messages, and no conversation id."""

import pytest

from skills_app.core.conversation import Conversation
from skills_app.runtime.confirmations import Confirmations
from skills_app.runtime.inputs import Request


@pytest.mark.parametrize(
    ("user", "reply", "stays"), [("u", "no", False), ("", "no", False), ("", "Hello", True)]
)
def test_a_no_ends_the_token_and_a_strangers_message_does_not(user, reply, stays):
    asked, answered = (Request(Conversation.of(each), "", user) for each in ("Cancel it", reply))
    confirmations = Confirmations(None, "source")
    token = confirmations.issue(asked, "call")
    confirmations.withdraw(answered, keep_own=False)
    assert confirmations.spend(asked, "call", token) == stays
