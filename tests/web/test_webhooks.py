import hashlib
import hmac
import json
import logging
import socket
import time
from base64 import b64decode, b64encode
from datetime import timedelta
from threading import Event
from urllib.parse import parse_qs, urlsplit

import pytest
from celery import current_app
from django.core import serializers
from django.db import transaction
from django.utils import timezone

from skills_app.actions.notifications.deliveries import MOST_TRIES, deliver, queue_due
from skills_app.jobs import broker
from skills_app.models import Announcement, AuditEvent, Delivery, Owner, Skill, Webhook
from tests.support.page_steps import propose, publish
from tests.support.receivers import TOKEN, hook_receiver
from tests.support.traffic import report, sent

SECRET = "SECsigning0secret"
ACCEPTED = {"feishu": '{"code":0,"msg":"success"}', "dingtalk": '{"errcode":0,"errmsg":"ok"}'}
MARKUP = '<!channel> <at user_id="all">a</at> *b* & [c](d)'


@pytest.fixture
def receiver(monkeypatch, settings):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    settings.CONSOLE_URL = "https://console.example"
    with hook_receiver() as server:
        yield server


@pytest.fixture
def add(admin, receiver):
    def add(kind, **typed):
        receiver.reply = (200, ACCEPTED.get(kind, "ok"))
        admin.open("/settings/webhooks").follow("Add a webhook")
        return admin.press(
            "Save", **{"name": "Chat", "kind": kind, "address": receiver.url} | typed
        )

    return add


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
        report(support, sent("Where is my money?"), "refund_status")
        return Delivery.objects.values_list("pk", flat=True).first()

    return complain


def signature(key, content):
    return b64encode(hmac.new(key, content, hashlib.sha256).digest()).decode()


def make_due():
    Delivery.objects.update(due=timezone.now())


def test_plain_json_is_signed_as_standard_webhooks_with_a_secret_shown_once(
    add, receiver, complain
):
    page = add("json")
    [secret] = page.all("#secret")
    assert secret not in str(page.follow("Go on to the webhook").page)
    deliver(complain())

    [got] = receiver.received
    key, stamp = got.headers["webhook-id"], got.headers["webhook-timestamp"]
    signed = signature(
        b64decode(secret.removeprefix("whsec_")), f"{key}.{stamp}.".encode() + got.raw
    )
    assert got.headers["webhook-signature"] == f"v1,{signed}"
    assert abs(int(stamp) - time.time()) < 300
    assert got.json["type"] == "reported"
    assert got.json["data"] == {
        "code": "news_misrouted",
        "args": {"who": "support", "skill": "Check a refund"},
        "text": "support reported a conversation that should have gone to “Check a refund”.",
        "url": "https://console.example/reports",
    }


def test_slack_gets_text_that_mentions_nobody(add, receiver, complain):
    Skill.objects.filter(name="refund_status").update(title=MARKUP)
    add("slack")
    deliver(complain())
    body = receiver.received[0].json
    assert "&lt;!channel&gt;" in body["text"] and "*b* &amp;" in body["text"]
    assert "<" not in body["text"] and body["mrkdwn"] is False
    assert body["text"].endswith("\nhttps://console.example/reports")


def test_feishu_gets_a_signed_post_in_the_webhooks_language(add, receiver, complain):
    Skill.objects.filter(name="refund_status").update(title=MARKUP)
    add("feishu", secret=SECRET, language="zh-hans")
    deliver(complain())
    body = receiver.received[0].json
    assert body["sign"] == signature(f"{body['timestamp']}\n{SECRET}".encode(), b"")
    assert abs(int(body["timestamp"]) - time.time()) < 300 and body["msg_type"] == "post"
    [text], [link] = body["content"]["post"]["zh_cn"]["content"]
    assert text["tag"] == "text" and "user_id" in text["text"] and "<at" not in text["text"]
    assert "reported a" not in text["text"] and link["href"] == "https://console.example/reports"
    assert Delivery.objects.get().state == "sent"


def test_dingtalk_gets_plain_text_signed_in_the_address(add, receiver, complain, settings):
    settings.CONSOLE_URL = ""
    add("dingtalk", secret=SECRET)
    deliver(complain())
    [got] = receiver.received
    query = {key: value for key, [value] in parse_qs(urlsplit(got.path).query).items()}
    assert query["sign"] == signature(SECRET.encode(), f"{query['timestamp']}\n{SECRET}".encode())
    assert abs(int(query["timestamp"]) / 1000 - time.time()) < 300
    assert query["access_token"] == TOKEN and got.json["msgtype"] == "text"
    assert got.json["text"]["content"].endswith("“Check a refund”.")


def test_a_webhook_hears_only_its_events_about_its_team(add, owner, reviewer):
    teams = {team.name: team.pk for team in Owner.objects.all()}
    add("slack", name="All")
    add("slack", name="Releases", topics=["published"], team=teams["Logistics"])
    add("slack", name="Other team", team=teams["After-sales"])
    add("slack", name="Paused", is_active=[])
    publish(owner, reviewer)
    assert sorted(Delivery.objects.values_list("webhook__name", "announcement__topic")) == [
        ("All", "decided"),
        ("All", "published"),
        ("All", "review_wanted"),
        ("Releases", "published"),
    ]


def test_a_test_says_in_plain_words_why_it_did_not_arrive(add, receiver):
    replies = [
        ("slack", 200, "ok", "The test arrived."),
        ("slack", 410, "channel_is_archived", "does not exist any more (code 410)"),
        ("slack", 307, "", "never followed"),
        ("slack", 503, "", "a fault of its own"),
        ("feishu", 200, '{"code":19021,"msg":"sign match fail"}', "signature was refused"),
        ("feishu", 400, '{"code":9499,"msg":"Bad Request"}', "refused the message (code 9499)"),
        ("feishu", 200, "<html>Sign in</html>", "not as this kind of webhook does"),
        ("dingtalk", 200, '{"errcode":310000,"errmsg":"sign not match"}', "security settings"),
        ("dingtalk", 200, '{"errcode":410100}', "too many messages"),
        ("dingtalk", 200, '{"errcode":[Infinity]}', "not as this kind of webhook does"),
    ]
    for kind, status, body, said in replies:
        page = add(kind)
        receiver.reply = (status, body)
        assert said in page.press("Send a test").all(".notice")[0], body
    assert len(receiver.received) == len(replies)


def test_a_receiver_that_is_down_endless_or_trickling_does_not_hold_the_sender(
    add, receiver, monkeypatch
):
    def forever(start, chunk, pause):
        def reply(out):
            out.write(b"HTTP/1.1 200 OK\r\n" + start)
            while not time.sleep(pause):
                out.write(chunk)

        return reply

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        page = add("slack", address=f"http://127.0.0.1:{closed.getsockname()[1]}/")
        assert "could not be reached" in page.press("Send a test").text
    page = add("slack")
    receiver.reply = forever(b"\r\n", b"x" * 4096, 0)
    assert "The test arrived." in page.press("Send a test").text
    monkeypatch.setattr("skills_app.providers.webhooks.SECONDS", 0.3)
    receiver.reply = forever(b"Slow: ", b"x", 0.05)
    assert "took too long" in page.press("Send a test").text


def test_a_failure_is_retried_after_a_wait_under_the_same_id(add, receiver, complain, queue):
    page = add("json").follow("Go on")
    receiver.reply = (500, "")
    pk = complain()
    deliver(pk)
    deliver(pk)
    queue_due()
    assert len(receiver.received) == 1 and queue == []
    assert "Try 1 of 7 failed. The next is at" in page.reload().text

    receiver.reply = (204, "")
    make_due()
    queue_due()
    queue_due()
    assert queue == [pk]
    deliver(pk)
    first, second = (got.headers["webhook-id"] for got in receiver.received)
    assert first == second and "Arriving" in page.open("/settings/webhooks").text


def test_after_the_last_try_it_is_given_up_and_admins_are_told(add, admin, receiver, complain):
    add("slack")
    receiver.reply = (404, "no_service")
    pk, waits = complain(), []
    for _try in range(MOST_TRIES + 2):
        make_due()
        deliver(pk)
        waits.append(Delivery.objects.get().due - timezone.now())
    assert len(receiver.received) == MOST_TRIES
    assert waits[: MOST_TRIES - 1] == sorted(waits[: MOST_TRIES - 1])
    admin.open("/").follow("A message to the webhook “Chat” was given up.")
    assert "Not arriving" in admin.text and "Given up" in admin.follow("Chat").text


def test_a_worker_that_dies_in_a_try_is_replaced_once_its_lease_ends(
    add, receiver, complain, queue, monkeypatch
):
    add("slack")
    pk = complain()
    with monkeypatch.context() as patched, pytest.raises(SystemExit):
        patched.setattr("skills_app.actions.notifications.deliveries.send", lambda delivery: exit())
        deliver(pk)
    deliver(pk)
    assert receiver.received == []
    make_due()
    queue_due()
    deliver(*queue)
    assert len(receiver.received) == 1


def test_a_broker_that_is_down_blocks_nothing_and_the_sweep_sends_later(
    add, support, complain, queue, monkeypatch, django_capture_on_commit_callbacks
):
    def refuse(*args, **options):
        raise ConnectionError

    add("slack")
    with monkeypatch.context() as patched, django_capture_on_commit_callbacks(execute=True):
        patched.setattr(current_app, "send_task", refuse)
        pk = complain()
    assert support.status == 200 and queue == []
    Delivery.objects.update(queued=timezone.now() - timedelta(minutes=2))
    queue_due()
    assert queue == [pk]


def test_a_broker_that_never_answers_holds_up_no_action(
    add, support, complain, queue, monkeypatch, django_capture_on_commit_callbacks
):
    def hang(name, args, **options):
        answered.wait(10)
        queue.extend(args)

    answered = Event()
    add("slack")
    monkeypatch.setattr(broker, "_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(current_app, "send_task", hang)
    with django_capture_on_commit_callbacks(execute=True):
        complain()
    assert support.status == 200 and queue == []
    answered.set()


def test_an_action_that_is_undone_sends_nothing(add, owner, django_capture_on_commit_callbacks):
    add("slack")
    with django_capture_on_commit_callbacks() as callbacks, transaction.atomic():
        propose(owner)
        assert Delivery.objects.exists()
        transaction.set_rollback(True)
    assert callbacks == [] and not Announcement.objects.exists()


def test_the_address_and_secret_are_in_no_row_page_or_log(
    add, admin, receiver, complain, caplog, monkeypatch
):
    def crash(url, *rest):
        raise RuntimeError(url)

    caplog.set_level(logging.DEBUG)
    seen = [str(add("dingtalk", secret=SECRET, topics=[]).page)]
    page = add("dingtalk", secret=SECRET)
    receiver.reply = (200, json.dumps({"errcode": 1, "errmsg": f"{receiver.url} {SECRET}"}))
    deliver(complain())
    monkeypatch.setattr("skills_app.actions.notifications.sending.post", crash)
    seen.append(str(page.press("Send a test").page))
    seen += [str(admin.open(url).page) for url in ("/settings/webhooks", "/audit")]
    seen += [serializers.serialize("json", m.objects.all()) for m in (Webhook, AuditEvent)]
    everything = " ".join([*seen, str(list(Delivery.objects.values())), caplog.text])
    assert "RuntimeError" in caplog.text and "A new address was entered" in everything
    assert TOKEN not in everything and SECRET not in everything


def test_editing_keeps_the_secrets_until_they_are_replaced(add, receiver):
    page = add("feishu", secret=SECRET).press("Save", name="Renamed").press("Send a test")
    page.press("Save", renew_secret="on").press("Send a test")
    assert ["sign" in got.json for got in receiver.received] == [True, False]
    assert "Enter the webhook's address" in page.press("Save", kind="slack").text


def test_a_new_secret_key_is_explained_and_entering_the_address_mends_it(
    add, admin, receiver, complain, settings
):
    url, pk = add("slack").url, complain()
    settings.SECRET_KEY = "another"
    admin.client.force_login(admin.user)
    deliver(pk)
    for each in ("/settings/webhooks", url):
        assert "because the console's secret key has changed" in admin.open(each).text
    admin.press("Save", address=receiver.url)
    make_due()
    deliver(pk)
    assert len(receiver.received) == 1


def test_bad_settings_are_refused_with_the_cause(add, receiver):
    for address in (receiver.url.replace("http", "ftp"), "hooks", f"{receiver.url} x", "http://["):
        assert "It begins with https or http" in add("slack", address=address).text
    assert "Slack checks no signature" in add("slack", secret=SECRET).text
    assert "whsec_" in add("json", secret="whsec_c2hvcnQ=").text
    assert not Webhook.objects.exists()


def test_deleting_a_webhook_drops_what_was_waiting(add, receiver, complain):
    page, pk = add("slack"), complain()
    assert "Chat" not in page.press("Delete the webhook").text
    deliver(pk)
    assert receiver.received == []
