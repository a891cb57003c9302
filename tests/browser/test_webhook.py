from playwright.sync_api import expect

from tests.browser.steps import press
from tests.support.receivers import hook_receiver
from tests.support.waiting import wait_until


def test_a_verdict_reaches_the_chat_through_the_worker(sign_in):
    with hook_receiver() as receiver:
        admin = sign_in("admin")
        admin.goto("/settings/webhooks/new")
        admin.get_by_label("Name").fill("Team chat")
        admin.get_by_label("Kind").select_option("slack")
        admin.get_by_label("Address").fill(receiver.url)
        press(admin, "Save")
        expect(admin.get_by_text("Nothing has been sent yet")).to_be_visible()

        admin.goto("/")
        press(admin, "Send wrong sizes to exchanges")
        admin.locator("[name=comment]").fill("Shorter, please.")
        press(admin, "Ask for changes")

        [got] = wait_until(lambda: receiver.received)
        assert "asked for changes to “Send wrong sizes to exchanges”" in got.json["text"]
