from skills_app.actions.traffic.erasure import erase_conversation, erase_conversation_of, erase_user
from skills_app.models import RecentSpan
from skills_app.queries.people import command_line
from tests.api.otlp.spans import OTHER_TRACE, chat, run, span, stored


def test_erasing_a_customer_clears_their_waiting_spans_and_nobody_elses(sender):
    sender.send(
        chat(1, more={"user.id": "u1", "session.id": "talk"}),
        run(2, "Their address"),
        # These two have no decision yet.
        span(3, {"user.id": "u1"}, traceId="a" * 32),
        run(4, "Their balance", traceId="a" * 32),
        span(5, {"session.id": "talk"}, traceId="b" * 32),
        chat(6, more={"user.id": "u2"}, traceId=OTHER_TRACE),
        run(7, "Another's", traceId=OTHER_TRACE),
    )

    erased = erase_user("u1", actor=command_line()).erased

    assert (erased.traces, erased.spans) == (1, 5)
    assert [trace.user_id for trace in stored()] == ["u2"]
    assert [row.link for row in RecentSpan.objects.all()] == [OTHER_TRACE] * 2


def test_erasing_a_conversation_clears_its_waiting_spans(sender):
    sender.send(
        chat(1),
        run(2, "Their address"),
        span(3, {"session.id": "talk"}, traceId="b" * 32),
        run(4, "Their balance", traceId="b" * 32),
        run(5, "Another's", traceId=OTHER_TRACE),
    )

    erase_conversation_of(stored()[0], actor=command_line())
    erase_conversation("talk", actor=command_line())

    assert [row.piece.result for row in RecentSpan.objects.all()] == ["Another's"]


def test_nul_in_any_part_of_a_span_is_no_obstacle(sender):
    names = {"user.id": "u\0", "session.id": "s\0"}
    sender.send(chat(1, more=names), run(2, "Do\0ne", id="c0"), agent="sh\0op")
    [trace] = stored()
    assert (trace.user_id, trace.agent, trace.exchange.result) == ("u�", "sh�op", "Do�ne")
