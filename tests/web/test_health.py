from datetime import timedelta

from django.utils import timezone

from skills_app.actions.admin.setup import create_key
from skills_app.actions.traffic.intake import note_agents
from skills_app.tasks import watch_health
from tests.support import steps
from tests.support.page_steps import FIXING, LIVE
from tests.support.traffic import misrouted, sent, traffic


def overall(visitor):
    return dict(zip(visitor.all(".trend h2"), visitor.all(".trend b"), strict=True))


def test_the_rates_of_one_skill(support):
    sent(
        "Where is B-2210?",
        arguments={"order": "B-2210"},
        result="Depot",
        run_ms=100,
        completed=True,
    )
    sent("Where is it?", arguments={"order": "oops"}, error="S1002", run_ms=300)
    sent("Where is it?", outcome="ask")
    misrouted(support, "Where is C-2210?", "refund_status", arguments={"order": "C-2210"})
    sent("Hello", None)
    sent("Long ago", time=timezone.now() - timedelta(days=40))
    support.open("/playground").press("Send", message="Where is my parcel?")

    assert overall(support.open("/health").follow("Track a parcel")) == {
        "Calls": "4",
        "Share of traffic": "80%",
        "Time to run": "200 ms",
        "Ran without failing": "50%",
        "Invalid details": "25%",
        "Guessed details": "25%",
        "Asked back": "25%",
        "Reported": "25%",
        "Task completed": "100%",
    }
    assert overall(support.follow("90 days"))["Calls"] == "5"
    assert set(support.all("text.mark")) == {"1"}


def test_what_is_never_chosen_and_what_nothing_served(support):
    sent("Where is it?")
    for text in (
        "Do you do gift wrapping?",
        "Is gift wrapping free? Call 13800138000",
        "可以开发票吗",
        "我要开发票",
        "Hello",
    ):
        sent(text, None)
    support.open("/health")
    assert "Never chosen (3)" in support.text and "13800138000" not in support.text
    groups = [each for each in support.all("li.row") if each.endswith("2 messages")]
    assert sorted(each.count("发票") + each.count("wrapping") for each in groups) == [2, 2]


def test_a_drop_after_a_release_alerts_the_team_and_links_to_the_diff(owner, neighbour, reviewer):
    traffic(1, track_parcel=60, refund_status=40, change_address=3)
    steps.published(owner, reviewer)
    traffic(2, track_parcel=90, refund_status=10)

    watch_health()
    watch_health()

    assert "lost traffic" not in owner.open("/").text
    assert (
        "Check a refund got 38.8% of all messages on release 1, and gets 10% on release 2"
        in neighbour.open("/").text
    )
    assert "courier" in neighbour.follow("What changed").all("ins")[0]
    neighbour.open("/").press("That is intended")
    watch_health()
    assert "lost traffic" not in neighbour.reload().text


def test_a_drop_that_could_be_chance_raises_nothing(owner, reviewer, admin):
    traffic(1, track_parcel=6, refund_status=4)
    steps.published(owner, reviewer)
    traffic(2, track_parcel=10)
    watch_health()
    assert "lost traffic" not in admin.open("/").text


def test_an_agent_with_old_wording_is_flagged_and_its_version_found(owner, reviewer, admin):
    steps.published(owner, reviewer)
    current = sent(
        "Where?", agent="fresh", offered=[{"name": "track_parcel", "description": FIXING}]
    )
    stale = sent("Where?", agent="stale", offered=[{"name": "track_parcel", "description": LIVE}])

    assert "Release 2" in admin.open(current).text and "published wording" not in admin.text
    assert "Track a parcel 1.0.0 Differs from live" in admin.open(stale).text
    for page in ("/health", "/settings/connect"):
        assert "stale showed the model other wording" in admin.open(page).text
        assert "fresh showed" not in admin.text


def test_content_switched_off_is_explained_where_people_look(support):
    note_agents({"shop": "content"})
    assert "CAPTURE_MESSAGE_CONTENT=span_only" in support.open("/traces").text


def test_a_late_result_is_added_to_its_trace(admin, client):
    url, key = sent("Where?", run_ms=5), create_key("Agent", ["send-traces"], actor=admin.user)
    sequels = [{"id": "t0", "error": "S2002", "completed": False}, {"id": "other"}]
    reply = client.patch(
        "/api/v1/traces", sequels, "application/json", headers={"Authorization": f"Bearer {key}"}
    ).json()
    assert (reply["updated"], [each["id"] for each in reply["rejected"]]) == (1, ["other"])
    assert "It took too long (S2002) Time to run5 ms Task completedNo" in admin.open(url).text


def test_absurd_run_times_are_stored(support):
    for _ in range(2):
        sent("Hi", run_ms=1e308)
    assert "Time to run" in support.open("/health").text
