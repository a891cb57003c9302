import gzip
import logging

import pytest
from allauth.mfa.totp.internal.auth import TOTP
from django.core.management import call_command

from skills_app.actions.admin.setup import create_key
from skills_app.models import Scope
from tests.support.model_server import ModelServer, Response
from tests.support.receivers import TOKEN, hook_receiver
from tests.sweeps.filled import ALL_PAGES, ALL_ROUTES, Filled

pytestmark = pytest.mark.slow

MODEL_KEY, PASSWORD = "model-key-that-is-private", "a pass phrase that is private"
SECOND_STEP = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"


def quoting_the_key(request):
    return Response({"error": {"message": f"Bad key: {request.headers['authorization']}"}}, 401)


@pytest.mark.usefixtures("committed_db")
def test_no_secret_is_in_a_page_an_answer_a_log_or_a_backup(
    owner, reviewer, support, admin, monkeypatch, caplog, settings, tmp_path
):
    caplog.set_level(logging.INFO, "skills_app")
    monkeypatch.setenv("OUR_MODEL_KEY", MODEL_KEY)
    owner.user.set_password(PASSWORD)
    key = create_key("All", Scope.values, user=admin.user, actor=admin.user)
    api, seen = admin.client, []
    api.defaults["HTTP_AUTHORIZATION"] = f"Bearer {key}"

    def post(path, **body):
        return api.post(f"/api/v1/{path}", body, "application/json").json()

    with ModelServer(quoting_the_key) as server, hook_receiver() as receiver:
        filled = Filled(owner, reviewer, support, admin, server.url)
        owner.user.save()
        TOTP.activate(owner.user, SECOND_STEP)
        hook = post("webhooks", name="Ops", kind="json", address=receiver.url)
        post(f"webhooks/{hook['id']}/test")
        model = {"name": "m", "base_url": server.url, "model": "m", "key_variable": "OUR_MODEL_KEY"}
        seen += [str(post("connection-tests", **model)), str(post("endpoints", **model))]
        tried = post("playground", message="Where is it?", change=post("endpoints/m/use")["id"])
        assert server.requests[-1].headers["authorization"] == f"Bearer {MODEL_KEY}"

        urls = [f"/traces/{tried['number']}", f"/settings/webhooks/{hook['id']}"]
        urls += [filled.page(name) for name in ALL_PAGES]
        urls += [filled.request(route)[1] for route in ALL_ROUTES if route.startswith("GET")]
        seen += [api.get(url).content.decode(errors="replace") for url in urls]

    call_command("backup", tmp_path / "backup")
    seen += [caplog.text, gzip.decompress((tmp_path / "backup").read_bytes()).decode()]
    secrets = [MODEL_KEY, PASSWORD, SECOND_STEP, key, hook["secret"], TOKEN, settings.SECRET_KEY]
    assert [secret for secret in secrets if any(secret in text for text in seen)] == []
