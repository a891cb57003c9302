"""Ids, reasons and searches give away nothing that a mask hides."""

from importlib import import_module

import pytest
from django.apps import apps

from skills_app.models import Report, Trace
from tests.support.caller import Caller
from tests.support.traffic import report, sent

NUMBER, LOOKALIKE = "447700900123", "447700911123"


@pytest.fixture
def traffic(shop):
    for turn, number in enumerate([NUMBER, NUMBER, LOOKALIKE]):
        sent(f"Where is parcel {turn}?", user_id=f"u{number}", conversation_id=f"wa-{number}")
        Trace.objects.filter(key=f"t{turn}").update(key=f"sms_{number}_{turn}")


def test_no_page_download_or_answer_has_a_number_that_is_in_an_id(traffic, admin):
    trace, reader = Trace.objects.get(key=f"sms_{NUMBER}_0"), Caller("read-traces")
    url = trace.get_absolute_url()
    report(admin, url, "none")
    admin.post(f"/reports/{Report.objects.get().pk}/dismiss", reason=f"Rang +{NUMBER}")
    assert "Rang +44" in admin.open(url).text
    pages = [url, "/traces.csv", "/reports", "/audit", f"/traces?user_id=u{NUMBER}"]
    seen = [admin.open(page).response.content.decode() + admin.url for page in pages]
    assert len(admin.all("td a")) == 2
    seen += [reader.get(path).text for path in (f"traces/{trace.pk}", "traces.csv")]
    seen += [reader.get("traces", conversation_id=f"wa-{NUMBER}", limit=1).text]
    seen += [Caller("manage", user=admin.user).get("reports").text]
    assert "Rang +44" in seen[-1]
    assert not [text for text in seen if NUMBER[2:9] in text]


@pytest.mark.parametrize(("name", "count"), [("id", 1), ("conversation_id", 2), ("user_id", 2)])
def test_an_id_as_it_is_shown_finds_its_own_traces_alone(traffic, name, count):
    reader = Caller("read-traces")
    shown = reader.get("traces").json()["results"][-1][name]
    for query in ({name: shown}, {"search": shown}):
        found = reader.get("traces", **query).json()["results"]
        assert [each[name] for each in found] == [shown] * count


def test_a_bare_answer_is_masked_in_the_list_and_cannot_be_searched_for(support):
    said = [("assistant", "What is your password?"), ("user", "hunter2")]
    url = sent("", messages=[{"role": role, "content": text} for role, text in said])
    for page in (url, f"{url}/report", "/traces"):
        assert "hunter2" not in support.open(page).response.content.decode()
    assert support.open("/traces?search=hunter").all("td a") == []


def test_upgrading_leaves_older_traces_to_be_found_by_a_whole_number_alone(support):
    sent("电话是67010327")
    Trace.objects.update(text="电话是67010327")
    import_module("skills_app.migrations.0015_lasting_deactivation").index_again(apps, None)
    found = [support.open(f"/traces?search={each}").all("td a") for each in ("67010327", "6701")]
    assert list(map(len, found)) == [1, 0]
