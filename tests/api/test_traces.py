import json

import pytest

from skills_app.models import AuditEvent
from tests.support.caller import Caller, error_of, said


def trace(key, message="Where is A-1042?", skill="track_parcel", arguments=None, **fields):
    return {
        "id": key,
        "conversation_id": f"talk-{key}",
        "messages": said(message),
        "offered": ["track_parcel", "refund_order"],
        "calls": [{"skill": skill, "arguments": arguments or {"order": "A-1042"}}],
    } | fields


def found(caller, **query):
    return caller.get("traces", **query).json()["results"]


def ids(caller, **query):
    return [each["id"] for each in found(caller, **query)]


def test_a_trace_comes_back_with_origins_of_the_consoles_own(runtime):
    sent = trace("a", arguments={"order": "A-1042", "city": "Leeds"}, origins={"city": "stated"})
    assert runtime.post("traces", [sent]).json()["unknown_fields"] == ["origins"]
    [stored] = found(runtime, conversation_id="talk-a")
    assert (stored["skill"], stored["offered"]) == ("track_parcel", sent["offered"])
    assert stored["origins"] == {"order": "stated", "city": "inferred"}
    assert (stored["release"], stored["confidence"], stored["router"]) == (None, None, "")


def test_a_trace_with_unknown_fields_is_kept_and_the_reply_names_them(runtime):
    usage = {"model_calls": 1, "input_tokens": 2}
    plain = runtime.post("traces", trace("a", usage=usage)).json()
    assert plain == {"stored": 1, "repeated": 0, "rejected": []}
    slips = [trace("b", userid="ann"), trace("c", calls=[{"skill": "a", "args": {}}], userid="bo")]
    answer = runtime.post("traces", slips).json()
    assert (answer["stored"], answer["unknown_fields"]) == (2, ["calls.args", "userid"])
    assert error_of(runtime.get("traces", userid="ann")) == (400, "parameter_unknown")


def test_text_cut_in_the_middle_of_an_emoji_is_taken(runtime):
    cut, kept = "Late 😡\ud83d", "Late 😡\ufffd"
    calls = [{"skill": "a", "arguments": json.dumps({cut: cut})}]
    batch = [trace("a", cut, calls=calls, user_id=cut), trace("nan", confidence=float("nan"))]
    assert runtime.post("traces", batch).json()["stored"] == 1
    assert runtime.patch("traces", {"id": "a", "result": [cut]}).json()["updated"] == 1
    unescaped = json.dumps(trace("b", cut), ensure_ascii=False).encode(errors="surrogatepass")
    assert runtime.post("traces", unescaped).json()["stored"] == 1
    assert runtime.post("route", {"messages": said(cut)}).json()["message"] == kept
    stored = found(runtime, search="Late")
    assert [each["message"] for each in stored] == [kept] * 3
    assert (stored[-1]["arguments"], stored[-1]["user_id"]) == ({kept: kept}, kept)


def test_a_repeated_id_is_stored_once(runtime):
    assert runtime.post("traces", [trace("a"), trace("a", "Other")]).json()["stored"] == 1
    again = runtime.post("traces", [trace("a", "Other"), trace("b")]).json()
    assert (again["stored"], again["repeated"]) == (1, 1)
    assert [each["message"] for each in found(runtime)] == ["Where is A-1042?"] * 2


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ({"messages": []}, "messages"),
        ({"calls": [{"arguments": {}}]}, "calls.0.skill"),
        ({"calls": [{"skill": "a", "arguments": "{"}]}, "calls.0.arguments"),
        ({"offered": [None]}, "offered.0"),
        ({"time": "0001-01-01T00:00:00+14:00"}, "time"),
        ({"release": 2**40}, "release"),
        ({"confidence": float("nan")}, "NaN"),
    ],
)
def test_a_bad_item_is_named_and_loses_no_other(runtime, fault, named):
    answer = runtime.post("traces", [trace("a"), trace("bad") | fault, 7, trace("b")]).json()
    assert [(each["index"], each["id"]) for each in answer["rejected"]] == [(1, "bad"), (2, None)]
    assert named in answer["rejected"][0]["message"]
    assert ids(runtime) == ["b", "a"]


def test_a_batch_with_nothing_usable_or_too_much_is_refused(runtime):
    assert error_of(runtime.post("traces", [{"id": "\ud83d"}])) == (400, "invalid")
    assert error_of(runtime.post("traces", [{}] * 5001)) == (400, "invalid")
    assert runtime.post("traces", []).json()["stored"] == 0


def test_unknown_skills_and_releases_are_kept_even_by_an_empty_console(db):
    schema = {"type": "object", "properties": {"seats": {"type": "integer", "default": 2}}}
    offered = [
        {"type": "function", "function": {"name": "book.table", "parameters": schema}},
        {"name": "anthropic", "input_schema": schema},
        {"name": "mcp", "inputSchema": schema},
    ]
    caller = Caller("send-traces", "read-traces")
    caller.post(
        "traces", trace(7, "A table", "book.table", '{"seats": 2}', offered=offered, release=9)
    )
    [stored] = found(caller)
    assert (stored["id"], stored["skill"], stored["release"]) == ("7", "book.table", 9)
    assert stored["offered"] == ["book.table", "anthropic", "mcp"]
    assert stored["origins"] == {"seats": "default"}


@pytest.mark.parametrize(
    "result",
    [
        {"role": "tool", "content": "Latest order: A-1042"},
        {"role": "user", "content": [{"type": "tool_result", "content": "Latest order: A-1042"}]},
    ],
)
def test_a_tools_result_is_context_and_not_the_users_word(runtime, result):
    asked = {"role": "user", "content": [{"type": "text", "text": "Where is my order?"}]}
    runtime.post(
        "traces", trace("a", messages=[asked, {"role": "assistant", "content": None}, result])
    )
    [stored] = found(runtime)
    assert (stored["message"], stored["origins"]) == ("Where is my order?", {"order": "context"})


def test_a_relative_date_counts_from_the_senders_own_day(runtime):
    sent = trace("a", "Tomorrow", arguments={"day": "2025-03-14"}, time="2025-03-13T01:00:00+08:00")
    runtime.post("traces", sent)
    assert found(runtime)[0]["origins"] == {"day": "stated"}


def test_personal_data_is_masked_unless_a_key_that_may_asks_and_is_audited(runtime):
    phone, email = "13912345678", "ann@example.com"
    sent = trace("a", f"Call {phone}", arguments={"to": [phone]}, user_id=email, reason=email)
    runtime.post("traces", sent)
    trusted = Caller("read-traces", "reveal")
    for caller in (runtime, trusted):
        listed = caller.get("traces").text
        assert phone not in listed
        assert email not in listed
    assert error_of(runtime.get("traces", reveal="true")) == (403, "permission_denied")
    assert not AuditEvent.objects.filter(verb="reveal").exists()
    assert found(trusted, reveal="true")[0]["arguments"] == {"to": [phone]}
    assert AuditEvent.objects.filter(verb="reveal").count() == 1
    assert (ids(runtime, search="139 1234 5678"), ids(runtime, search="1234")) == (["a"], [])


def test_search_and_filters(runtime):
    runtime.post(
        "traces",
        [
            trace("a", "我要退款，100% 坏了", "refund_order", time="2025-03-01T12:00:00Z"),
            trace("b", user_id="ann", release=1),
            trace("c", "Hello", calls=[]),
        ],
    )
    expected = [
        ({"search": "退款"}, ["a"]),
        ({"search": "%"}, ["a"]),
        ({"search": "WHERE a-1042"}, ["b"]),
        ({"skill": "refund_order"}, ["a"]),
        ({"outcome": "none"}, ["c"]),
        ({"guessed": "true"}, ["a"]),
        ({"user_id": "ann", "release": 1}, ["b"]),
        ({"until": "2025-03-01"}, ["a"]),
        ({"search": "", "since": "2025-03-02"}, ["c", "b"]),
    ]
    assert [(query, ids(runtime, **query)) for query, _ in expected] == expected


@pytest.mark.parametrize("name", ["since", "release", "outcome", "limit", "cursor"])
def test_a_bad_filter_is_named(runtime, name):
    response = runtime.get("traces", **{name: "nonsense"})
    assert error_of(response) == (400, "invalid")
    assert response.json()["error"]["message"].startswith(name)


def test_paging_gets_through_a_large_batch_while_more_arrive(runtime):
    runtime.post("traces", [trace(n, calls=[]) for n in range(1300)])
    seen, link = [], "/api/v1/traces?limit=300"
    for number in range(5):
        page = runtime.client.get(link).json()
        seen, link = seen + [int(each["id"]) for each in page["results"]], page["next"]
        runtime.post("traces", trace(f"later-{number}"))
    assert (seen, link) == (list(reversed(range(1300))), None)
