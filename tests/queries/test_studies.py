"""What studies are started with and find, and when a page and a route call that out of date."""

import pytest
from django.test import Client

from skills_app.actions.studies.studies import start_study
from skills_app.analysis.tuning.contest import Side
from skills_app.core.finding import Finding
from skills_app.models import Change, Membership, Owner, RunState, Study, User
from skills_app.queries import studies
from skills_app.queries.studies import (
    ContestOptions,
    ForAssistant,
    ReplayOptions,
    ReportCheckOptions,
    SentenceOptions,
)
from skills_app.tasks import run_study
from tests.support.caller import Caller
from tests.support.writing import WIDE, open_shop

SKILL = "skills/track_parcel"
CONTEST = ContestOptions(assistant="main", sides=(Side(), Side(model="tiny")), afresh=False)


@pytest.fixture
def editor(db, tmp_path):
    open_shop(tmp_path)
    user = User.objects.create(username="editor", is_support=True)
    for team in Owner.objects.all():
        Membership.objects.create(user=user, owner=team, role="editor")
    return user


@pytest.fixture
def api(editor):
    return Caller("manage", user=editor.username)


@pytest.fixture
def browser(editor):
    client = Client()
    client.force_login(editor)
    return client


@pytest.fixture
def change(api):
    return api.propose("track_parcel", summary=f"{WIDE} Quickly.")


def reword(api, change, skill):
    edit = {"summary": "Does something else altogether."}
    assert api.patch(f"{change}/skills/{skill}", edit).status_code == 200


def finish(response):
    run_study(pk := response.json()["id"])
    return pk


def test_each_type_reads_back_only_its_own_studies_and_their_options(editor, change):
    row = Change.objects.first()
    given = [
        (studies.TUNING, ForAssistant(assistant="main")),
        (studies.CONTEST, CONTEST),
        (studies.REPLAY, ReplayOptions(assistant="main", most=5)),
    ]
    started = [start_study(each, options, change=row, actor=editor) for each, options in given]
    for (each, options), study in zip(given, started, strict=True):
        assert each.latest("main", row) == (study, None)
        assert each.options_of(each.rows().get()) == options


def test_a_study_replaces_only_an_ended_one_on_the_same_subject(editor):
    subjects = [
        (studies.DECIDING_SENTENCE, SentenceOptions(trace=1, snapshot="a")),
        (studies.DECIDING_SENTENCE, SentenceOptions(trace=1, snapshot="b")),
        (studies.DECIDING_SENTENCE, SentenceOptions(case=1, snapshot="a")),
        (studies.REPORT_CHECK, ReportCheckOptions(release=1)),
        (studies.REPORT_CHECK, ReportCheckOptions(release=2)),
    ]

    def start_all():
        return {start_study(each, options, actor=editor).pk for each, options in subjects}

    first = start_all()
    assert start_all() == first
    Study.objects.update(state=RunState.FINISHED)
    assert not start_all() & first
    assert Study.objects.count() == len(subjects)


@pytest.mark.parametrize(
    ("event", "is_stale", "can_accept"),
    [
        ("nothing", False, True),
        ("accepted", False, False),
        ("refund_status", True, True),
        ("track_parcel", True, False),
    ],
)
def test_a_suggestion_is_dated_by_any_edit_but_its_own(
    api, browser, change, event, is_stale, can_accept
):
    route = f"{change}/{SKILL}/suggestion"
    study = finish(api.post(route))
    if event == "accepted":
        assert api.post(f"{route}/take", {"study": study}).status_code == 200
    elif event != "nothing":
        reword(api, change, event)
    page = browser.get(f"/{change}/{SKILL}/suggest").context
    assert api.get(route).json()["is_stale"] is page["is_stale"] is is_stale
    assert page["can_accept"] is can_accept


def test_a_suggestion_is_dated_by_retiring_its_skill_until_the_change_closes(api, change):
    finish(api.post(route := f"{change}/{SKILL}/suggestion"))
    api.post(f"{change}/{SKILL}/retire")
    assert api.get(route).json()["is_stale"]
    api.post(f"{change}/discard")
    assert not api.get(route).json()["is_stale"]


def test_a_replay_is_dated_by_an_edit_until_its_change_closes(api, browser, editor, change):
    row = Change.objects.first()
    run_study(
        start_study(
            studies.REPLAY, ReplayOptions(assistant="main", most=5), change=row, actor=editor
        ).pk
    )

    def seen():
        page = browser.get(f"/{change}/replay").context["staleness"]
        assert api.get(f"{change}/replay").json()["is_stale"] is page.is_stale
        return page.live, page.draft

    assert seen() == (False, False)
    reword(api, change, "refund_status")
    assert seen() == (False, True)
    api.post(f"{change}/discard")
    assert seen() == (False, False)


def test_every_route_tells_a_failure_as_the_study_s_own_does(api, editor, change):
    User.objects.filter(pk=editor.pk).update(is_support=False)
    for route in (f"{change}/{SKILL}/suggestion", f"{SKILL}/ideas"):
        pk = api.post(route).json()["id"]
        failure = Finding.of("endpoint_missing", name="zebra")
        Study.objects.filter(pk=pk).update(state=RunState.FAILED, failure=failure)
        assert api.get(route).json()["study"] == api.get(f"studies/{pk}").json()
