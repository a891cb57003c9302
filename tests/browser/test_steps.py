import csv

from playwright.sync_api import expect

from skills_app.demo.story import folder_of
from tests.browser.steps import ask_for_review, open_editor, press
from tests.support.model_server import ModelServer, choose
from tests.support.served import command
from tests.support.waiting import wait_until

LINE = "The order is still in the warehouse"
KNOWN = {
    row["message"]: row
    for row in csv.DictReader((folder_of("en") / "cases.csv").read_text("utf-8").splitlines())
    if row["expected_skill"].isidentifier() and row["expected_skill"] != "none"
}


def second_step_by_description(request):
    """Looks the order up, and then cancels it only if that skill's wording says when."""
    if row := KNOWN.get(request.message):
        details = (each.strip().split("=") for each in row["expected_params"].split(";") if each)
        return choose(request, row["expected_skill"], **dict(details))
    if "G-7720" not in request.message:
        return choose(request, None)
    skill = "track_parcel"
    if request.body["messages"][-1]["role"] == "tool":
        skill = "cancel_order" if LINE in request.description("cancel_order") else "return_item"
    return choose(request, skill, order_number="G-7720")


def api_as(demo, page, user):
    key = command(demo.home, "create_key", user, "--scope", "manage", "--user", user)

    def call(path, method="POST", **body):
        headers = {"Authorization": f"Bearer {key.splitlines()[-1]}"}
        reply = page.request.fetch(
            f"/api/v1/{path}", method=method, data=body or None, headers=headers
        )
        assert reply.ok, reply.text()
        return reply.json()

    return call


def approve(page, url):
    page.goto(url)
    page.get_by_role("button", name="Approve").wait_for()
    for box in page.locator("[name=accepted]").all():
        box.check()
    page.get_by_label("Comment").fill("Read it.")
    press(page, "Approve")


def give_web_chat_its_model(demo, reviewer, server):
    admin = api_as(demo, reviewer, "admin")
    admin("endpoints", name="shop", base_url=server.url, model="shop-model")
    change = f"changes/{admin('endpoints/shop/use')['id']}"
    run = admin(f"{change}/runs")["id"]
    wait_until(lambda: admin(f"runs/{run}", "GET")["state"] == "finished")
    admin(f"{change}/review-request", note="The assistant's own model.")
    approve(reviewer, f"/{change}/review")
    press(reviewer, "Publish")
    expect(reviewer.get_by_role("heading", name="Release 2 Live")).to_be_visible()


def test_a_wrong_second_step_from_search_to_fix(demo, sign_in):
    with ModelServer(second_step_by_description) as server:
        reviewer = sign_in("reviewer")
        give_web_chat_its_model(demo, reviewer, server)

        support = sign_in("support")
        # Only the first step's result has this number.
        support.get_by_label("Looking into a complaint?").fill("#PX-40917")
        press(support, "Find the conversation")
        support.get_by_role("link", name="G-7720").last.click()
        expect(support.get_by_role("heading", level=1)).to_contain_text("took 2 steps")
        press(support, "Return an item")
        expect(support.get_by_role("heading", name="Step 2: Return an item")).to_be_visible()
        press(support, "Wrong? Report")
        choice = support.get_by_label("Which skill should have answered?")
        choice.select_option(label="Cancel an order")
        press(support, "Send the report")
        expect(support.get_by_text("Not fixed yet")).to_be_visible()

        owner = sign_in("owner")
        open_editor(owner, "cancel_order")
        owner.get_by_role("region", name="Use when").get_by_role("button", name="Add").click()
        owner.keyboard.type(LINE)
        press(owner, "Compare with live")
        press(owner, "Start comparing")
        expect(owner.get_by_text("Web chat: 1 fixed, 0 broken")).to_be_visible()
        ask_for_review(owner)
        approve(reviewer, owner.url)
        press(reviewer, "Publish")
        expect(reviewer.get_by_role("heading", name="Release 3 Live")).to_be_visible()

        support.reload()
        expect(support.get_by_text("Fixed in release 3")).to_be_visible()
