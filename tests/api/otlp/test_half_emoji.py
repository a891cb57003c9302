import json

import pytest

from tests.api.otlp.spans import call, chat, run, stored, text

CUT, KEPT = "Late \ud83d", "Late \ufffd"


@pytest.mark.parametrize("is_escaped", [True, False])
def test_text_cut_in_the_middle_of_an_emoji_is_taken(sender, is_escaped):
    messages = json.dumps([text("user", CUT)], ensure_ascii=is_escaped)
    decided = chat(1, call(order=CUT), more={"gen_ai.input.messages": messages})
    assert sender.send(decided, run(2, CUT)) is None
    [trace] = stored()
    assert (trace.exchange.conversation.latest, trace.exchange.result) == (KEPT, KEPT)
    assert trace.exchange.decision.arguments == {"order": KEPT}
