"""Invariants of the ranges and groups on the health page."""

from hypothesis import given, settings
from hypothesis import strategies as st

from skills_app.analysis.evaluation.result import Rate
from skills_app.analysis.health import group_messages, interval


@settings(derandomize=True)
@given(st.integers(0, 500), st.integers(1, 500))
def test_an_interval_holds_its_rate(count, more):
    low, high = interval(Rate(count=count, of=count + more))
    assert 0 <= low <= count / (count + more) + 1e-9 <= high <= 1


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.text("ab 发票?", max_size=8), max_size=12))
def test_no_message_is_in_two_groups(texts):
    places = [place for group in group_messages(texts, 10) for place in group]
    assert len(places) == len(set(places))
