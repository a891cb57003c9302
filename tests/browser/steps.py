from playwright.sync_api import expect

REWORDED = "Shows where an order is, until it is delivered."


def press(page, label):
    """Waits until a form has gone, or the next step would act on the page that is being left."""
    button, link = (page.get_by_role(role, name=label, exact=True) for role in ("button", "link"))
    control = button.or_(link).first
    control.wait_for()
    page.wait_for_load_state()
    control.click()
    expect(page.locator("form[aria-busy=true]")).to_have_count(0)


def open_editor(page, skill="track_parcel"):
    page.goto(f"/skills/{skill}")
    with page.expect_navigation():
        press(page, "Edit")
    return page.get_by_label("What it does")


def compare_and_ask(page):
    press(page, "Compare with live")
    expect(page.locator(".verdict")).to_contain_text("Fixes")
    ask_for_review(page)


def ask_for_review(page):
    press(page, "Ask for review")
    page.get_by_label("What changed, and why?").fill("Returns belong to another skill.")
    press(page, "Send to the reviewers")
    expect(page.get_by_text("in the reviewers' inbox")).to_be_visible()


def approve_and_publish(page):
    page.goto("/")
    press(page, "Track a parcel")
    page.get_by_role("button", name="Approve").wait_for()
    for box in page.locator("[name=accepted]").all():
        box.check()
    page.get_by_label("Comment").fill("What breaks is rare.")
    press(page, "Approve")
    page.get_by_role("button", name="Publish").dblclick()
    expect(page.get_by_role("heading", name="Release 2 Live")).to_be_visible()
