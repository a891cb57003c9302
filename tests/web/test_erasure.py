from skills_app.actions.traffic.erasure import erase_user
from skills_app.actions.traffic.labels import make_test
from skills_app.models import AuditEvent, Change, EvalCase, Trace
from tests.support import steps
from tests.support.caller import Caller, error_of
from tests.support.erasable import CUSTOMER, LATE, TALK, ago, expire, reported, trace
from tests.support.page_steps import GREEDY


def test_an_approved_change_must_be_compared_again(owner, reviewer, admin):
    reported(admin.user, user_id=CUSTOMER)
    change = steps.approved(owner, reviewer, GREEDY)
    assert "Publish" in reviewer.open(steps.review_page(change)).buttons

    erase_user(CUSTOMER, actor=admin.user)

    assert reviewer.another_tab().says("stale_cases")
    assert "1 test message has since been erased" in reviewer.another_tab().text
    reviewer.press("Publish")
    assert Change.objects.first().is_open


def test_erasing_nobody_is_refused_and_leaves_no_record(admin, refusal):
    trace(LATE, user_id=CUSTOMER)
    admin.open("/settings/rules").press("Erase", user_id="nobody", sure="on")
    assert refusal(admin) == "nothing_found" and admin.values("[name=user_id]") == ["nobody"]
    api = Caller("manage", user="admin")
    for body in ({"user_id": "nobody"}, {"conversation_id": CUSTOMER}):
        assert error_of(api.post("erasures", body)) == (409, "nothing_found")
    for body in ({}, {"user_id": ""}, {"user_id": CUSTOMER, "conversation_id": TALK}):
        assert api.post("erasures", body).status_code == 400
    assert Trace.objects.exists() and not AuditEvent.objects.filter(verb__startswith="erase")


def test_a_conversation_with_no_ids_is_erased_from_its_page(admin):
    trace("Hi")
    trace("Hi")
    first, second = trace("Hi", "Hello.", LATE), trace("Hi", "Hello.", LATE, "Sorry.", "Well?")
    trace("Hi", "Hello.", "Close my account")
    make_test(second, actor=admin.user)
    admin.open(first.get_absolute_url()).follow("Erase this conversation")
    assert admin.all("ol a") == [LATE, "Well?"]
    assert "Erased: 2 turns of conversations, 1 test message." in admin.press("Erase").text
    left = [each.exchange.conversation.latest for each in Trace.objects.order_by("pk")]
    assert left == ["Hi", "Hi", "Close my account"]


def test_a_test_whose_conversation_left_no_id_is_erased_from_its_own_page(admin):
    row = reported(admin.user, time=ago(40)).case
    expire()
    assert "1 report, 1 test message" in (
        admin.open(row.get_absolute_url()).press("Erase this test message").text
    )
    typed = EvalCase.objects.first()
    assert "Retire it instead" in admin.post(f"/cases/{typed.pk}/erase").text
