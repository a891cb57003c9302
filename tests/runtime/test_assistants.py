"""What the library makes of one assistant's file, and of a change on staging."""

from django.db import transaction

from skills_app.actions.changes.assistants import set_assistant
from skills_app.actions.changes.changes import open_change
from skills_app.actions.changes.staging import stage, unstage
from skills_app.actions.releases.publish import enact
from skills_app.formats.skills.release import release_yaml
from skills_app.queries.proposal import Proposal
from tests.runtime.shop import WHERE, names, trace_of
from tests.support.caller import create_key
from tests.support.model_server import ModelServer, tool_call
from tests.support.tool_steps import LOOKED_UP


def giving(shop, assistant, *skills):
    change = open_change("Choose skills", actor=shop.admin)
    set_assistant(change, assistant, way="tools", skills=skills, actor=shop.admin)
    return change


def test_route_uses_the_consoles_router_whatever_the_way(load, shop_file):
    path = shop_file(model="mock", endpoint="models", top_k=1)
    path.write_text(path.read_text().replace("way: route", "way: tools"))
    with ModelServer(lambda request: tool_call("track_parcel", order="A-1042")) as server:
        assert load(path, endpoints={"models": (server.url, "")}).route(WHERE).outcome == "call"
    assert server.requests[0].shown == ["track_parcel"]


def test_a_trace_keeps_the_calls_and_results_before_it(connect):
    runtime = connect()
    trace = trace_of(runtime, runtime.record(LOOKED_UP, [("cancel_order", {"order": "A-1042"})]))
    assert [each.as_openai() for each in trace.exchange.conversation.messages] == LOOKED_UP


def test_in_an_outage_each_assistant_on_a_machine_starts_with_its_own_skills(shop, connect):
    with transaction.atomic():
        enact(Proposal(giving(shop, "phone", "track_parcel")), shop.admin, None)
    key = create_key("--assistant=phone")
    everything = names(connect())
    connect(key=key)
    shop.link.cut()
    assert names(connect()) == everything > names(connect(key=key)) == {"track_parcel"}


def test_a_staging_key_follows_the_change_on_staging_and_then_live(shop, connect):
    change = giving(shop, "main", "track_parcel")
    stage(change, actor=shop.admin)
    runtime = connect(key=create_key("--staging"))
    turn = runtime.route(WHERE)
    assert (names(runtime), turn.skill) == ({"track_parcel"}, "track_parcel")
    assert trace_of(runtime, turn).is_staging
    unstage(change, actor=shop.admin)
    assert runtime.refresh()
    assert names(runtime) == names(connect())


def test_a_file_with_no_release_number_is_followed_too(shop, connect):
    runtime, change = connect(), giving(shop, "main", "track_parcel")
    shop.link.cut((200, release_yaml(Proposal(change).published.catalogue_for("main"), None)))
    assert runtime.refresh()
    assert (names(runtime), runtime.route(WHERE).release) == ({"track_parcel"}, None)
