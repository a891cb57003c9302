import yaml
from playwright.sync_api import expect

from tests.browser.steps import REWORDED, approve_and_publish, compare_and_ask, open_editor, press
from tests.support.served import command


def test_from_a_reworded_description_to_the_fetched_yaml(demo, sign_in):
    owner = sign_in("owner")
    open_editor(owner).fill(REWORDED)
    expect(owner.locator("#preview del").last).to_contain_text("refunds")
    compare_and_ask(owner)
    expect(owner.get_by_role("button", name="Approve")).to_have_count(0)

    approve_and_publish(sign_in("reviewer", width=390))

    key = command(demo.home, "create_key", "Shop").splitlines()[-1]
    reply = owner.request.get(
        "/api/v1/releases/live.yaml", headers={"Authorization": f"Bearer {key}"}
    )
    release = yaml.safe_load(reply.body())
    [skill] = [each for each in release["skills"] if each["name"] == "track_parcel"]
    assert (release["release"], skill["version"]) == (2, "1.4.1")
    assert skill["description"].startswith(REWORDED)


def test_from_a_complaint_to_fixed_in_a_release(sign_in):
    support = sign_in("support")
    support.get_by_label("Looking into a complaint?").fill("F-7731")
    press(support, "Find the conversation")
    support.get_by_role("link", name="F-7731").click()
    expect(support.get_by_role("heading", level=1)).to_contain_text("Track a parcel")
    support.wait_for_load_state()
    support.get_by_role("row", name="order number").hover()
    expect(support.locator("mark.lit")).to_have_text("F-7731")
    press(support, "Wrong? Report")
    support.get_by_label("Which skill should have answered?").select_option(label="Check a refund")
    press(support, "Send the report")
    expect(support.get_by_text("was shown but not chosen")).to_be_visible()

    owner = sign_in("owner")
    expect(owner.get_by_role("link", name="F-7731")).to_be_visible()
    open_editor(owner).fill(REWORDED)
    not_for = owner.get_by_role("region", name="Not for")
    not_for.get_by_role("button", name="Add").click()
    owner.keyboard.type("Whether a parcel that was posted back to us has arrived")
    not_for.get_by_label("Use instead").last.select_option(label="Check a refund")
    compare_and_ask(owner)
    approve_and_publish(sign_in("reviewer"))

    support.reload()
    expect(support.get_by_text("Fixed in release 2")).to_be_visible()


def test_the_samples_and_the_waiting_change_fit_a_phone(sign_in):
    page = sign_in("admin", width=390)
    press(page, "Send wrong sizes to exchanges")
    expect(page.get_by_role("button", name="Approve")).to_be_visible()
    review = page.url
    expect(page.get_by_text("Return an item → Exchange an item")).to_be_visible()
    expect(page.get_by_role("link", name="Conversations")).to_be_hidden()
    page.get_by_role("button", name="Menu").click()
    press(page, "Conversations")
    page.goto("/traces?search=Leeds")
    page.locator("td a").click()
    expect(page.get_by_text("Guessed: it is the skill's own example")).to_be_visible()
    trace = page.url
    open_editor(page)

    for url in (
        page.url,
        review,
        trace,
        "/skills",
        "/cases",
        "/traces",
        "/releases/1",
        "/settings/people",
    ):
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, url
