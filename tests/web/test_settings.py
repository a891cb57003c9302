from skills_app.models import ApiKey, Change, Endpoint, User
from tests.support import steps
from tests.support.model_server import ModelServer, Response, choose
from tests.support.page_steps import FIXING, add_server, edit
from tests.support.shop_model import by_keyword
from tests.support.visitor import do_queued_runs


def run_estimated(visitor):
    estimate = visitor.another_tab().open(visitor.url, **{"HX-Request": "true"}).text
    visitor.press("Start comparing")
    do_queued_runs()
    visitor.reload()
    return estimate


def test_the_last_admin_cannot_step_down(admin, refusal):
    admin.open(f"/settings/people/{admin.user.pk}").press("Save", is_superuser=[])
    assert refusal(admin) == "last_admin"
    assert User.objects.get(username="admin").is_superuser


def test_a_key_is_shown_once_and_can_be_revoked(admin):
    [secret] = admin.open("/settings/keys").press("Create a key", name="Shop").all("#secret")

    def fetch():
        return admin.client.get(
            "/api/v1/releases/live.yaml", headers={"Authorization": f"Bearer {secret}"}
        )

    assert fetch().status_code == 200
    assert secret not in admin.reload().text and secret not in str(ApiKey.objects.values()[0])
    admin.press("Revoke")
    assert fetch().status_code == 401


def test_testing_a_connection_saves_nothing(admin):
    with ModelServer(lambda request: choose(request, request.shown[0])) as server:
        assert "It works" in add_server(admin, server, "Test connection").text
    with ModelServer(
        lambda request: Response({"error": {"message": "No such key"}}, 401)
    ) as server:
        assert add_server(admin, server, "Test connection").all(".notice.bad")
    assert not Endpoint.objects.exists()


def test_a_chat_model_goes_live_by_review_and_its_replies_are_reused(
    committed_db, admin, owner, reviewer
):
    with ModelServer(by_keyword) as server:
        add_server(admin, server).press("Use for routing").press("Compare with live")
        assert "It needs 8 new model calls" in run_estimated(admin)
        assert "the built-in router for live and tiny for this change" in admin.text
        steps.publish(
            steps.approve(steps.ask_for_review(Change.objects.first(), admin), reviewer), reviewer
        )
        server.requests.clear()

        edit(owner).press("Compare with live", summary=FIXING)

        assert "It needs 8 new model calls. 8 answers are reused." in run_estimated(owner)
        assert all(FIXING in request.text for request in server.requests)
        assert "new model calls: 8, reused: 8" in owner.text


def test_a_run_whose_model_fails_cannot_be_approved(committed_db, admin, reviewer):
    with ModelServer(lambda request: Response({"error": {"message": "Down"}}, 500)) as server:
        run_estimated(add_server(admin, server).press("Use for routing").press("Compare with live"))
    assert "got no answer" in admin.text or "could not finish" in admin.text
    assert "Compare again" in admin.buttons
    admin.open("ask").press("Send to the reviewers")
    assert "Approve" not in reviewer.open(admin.url).buttons


def test_only_an_admin_chooses_where_messages_are_sent(owner):
    owner.open("/settings").press("Propose a change")
    owner.press("Save in this change", top_k=3, embedder="folder:elsewhere")
    assert owner.all("ins") == ["3"]
