"""A search finds the same with the index as by reading every trace."""

from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from skills_app.actions.traffic.erasure import erase_user
from skills_app.actions.traffic.intake import record_traces
from skills_app.models import Trace
from skills_app.queries import search
from skills_app.queries.trace_filters import find_traces
from skills_app.wire.traces import SentTrace
from tests.support.cast import admin, shop  # noqa: F401
from tests.support.traffic import PHONE


@pytest.fixture
def indexed(db, monkeypatch):
    monkeypatch.setattr(search, "SAMPLED", 0)


def store(*texts, **fields):
    said = [[{"role": "user", "content": text}] for text in texts]
    first = Trace.objects.count()
    record_traces(
        [SentTrace(id=f"t{n}", messages=each, **fields) for n, each in enumerate(said, first)],
        assistant="main",
    )


def found(words):
    return [each.exchange.conversation.latest for each in find_traces(search=words)]


def test_the_index_finds_parts_of_words_single_characters_and_whole_numbers(indexed):
    store("Where is my PARCEL?", "我要退款", f"Call {PHONE}", 'He said "50%_off" OR NOT', "x\0y")
    with CaptureQueriesContext(connection) as queries:
        assert found("arce wher") == ["Where is my PARCEL?"]
    assert "trace_grams" in queries[-1]["sql"]
    assert found("款") == found("退款") == found("要退款") == found("t1") == ["我要退款"]
    assert found("138 0013 8000") == [f"Call {PHONE}"]
    assert found('d "50%_o') == found("%") == found("or not") == ['He said "50%_off" OR NOT']
    assert found(PHONE[:8]) == found("款退") == found("zq") == found('a"*b') == []


def test_the_index_agrees_with_reading_every_trace(db, monkeypatch):
    random, letters = Random(1), "ab1 %_\"'\\é退款的😀Ａ"
    store(*("".join(random.choices(letters, k=random.randint(0, 25))) for _ in range(100)))
    searches = ["".join(random.choices(letters, k=random.randint(1, 4))) for _ in range(60)]
    read = [found(each) for each in searches]
    monkeypatch.setattr(search, "SAMPLED", 0)
    assert [found(each) for each in searches] == read
    assert 10 < sum(map(bool, read)) < len(read)


def test_erased_words_leave_the_index(indexed, admin):
    store("zebra", user_id="u1")
    erase_user("u1", actor=admin.user)
    table = "trace_gram_places" if connection.vendor == "sqlite" else "trace_grams"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT count(*) FROM {table}")
        assert cursor.fetchone() == (0,)
