"""What tests of webhooks share: a receiver, a broker, and some news to send."""

import hashlib
import hmac
from base64 import b64encode

import pytest
from celery import current_app
from django.utils import timezone

from skills_app.jobs import broker
from skills_app.models.notifications import Delivery
from tests.support.receivers import hook_receiver
from tests.support.traffic import misrouted

SECRET = "SECsigning0secret"
ACCEPTED = {"feishu": '{"code":0,"msg":"success"}', "dingtalk": '{"errcode":0,"errmsg":"ok"}'}


@pytest.fixture
def receiver(monkeypatch, settings):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    settings.CONSOLE_URL = "https://console.example"
    with hook_receiver() as server:
        yield server


@pytest.fixture
def queue(monkeypatch):
    """Stands in for the broker: the ids of the deliveries that were queued."""
    ids = []
    monkeypatch.setattr(broker, "_paused_until", 0)
    monkeypatch.setattr(broker, "_PAUSE_SECONDS", 0)
    monkeypatch.setattr(current_app, "send_task", lambda name, args, **options: ids.extend(args))
    return ids


@pytest.fixture
def complain(support):
    """Reports a conversation, which is the quickest news to make. Gives its delivery's id."""

    def complain():
        misrouted(support, "Where is my money?", "refund_status")
        return Delivery.objects.values_list("pk", flat=True).first()

    return complain


def signature(key, content):
    return b64encode(hmac.new(key, content, hashlib.sha256).digest()).decode()


def make_due():
    Delivery.objects.update(due=timezone.now())
