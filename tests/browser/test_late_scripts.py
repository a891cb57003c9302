"""On a slow line a page can be used before its scripts arrive. The result is the same."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.steps import REWORDED, open_editor, press


@contextmanager
def before_its_scripts(page):
    """Opens the page again, and holds back the script that all the others wait for."""
    held = []
    page.route("**/js/page*.js", lambda route: held.append(route))
    with page.expect_request("**/js/page*.js"):
        page.reload(wait_until="commit")
    yield
    assert page.evaluate("performance.getEntriesByType('navigation')[0].domComplete") == 0
    [route] = held
    route.continue_()
    page.unroute("**/js/page*.js")


def test_early_text_is_kept_and_an_early_press_is_still_confirmed(sign_in):
    page = sign_in("owner")
    summary, not_for = open_editor(page), page.get_by_role("region", name="Not for")
    rows = not_for.locator(".entry").count()
    with before_its_scripts(page):
        summary.fill(REWORDED)
        not_for.get_by_role("button", name="Add").dblclick()
    expect(page.locator("#save-state")).to_have_text("Saved")
    expect(not_for.locator(".entry")).to_have_count(rows + 1)
    page.reload()
    expect(summary).to_have_value(REWORDED)

    press(page, "Compare with live")
    expect(page.locator(".verdict")).to_contain_text("Fixes")
    press(page, "Ask for review")
    note = page.get_by_label("What changed, and why?")
    note.fill("An older note.")
    page.wait_for_load_state()
    with before_its_scripts(page):
        note.fill("Returns belong to another skill.")
    page.wait_for_load_state()
    page.reload()
    expect(note).to_have_value("Returns belong to another skill.")

    page.goto(page.url.rpartition("/")[0])
    page.on("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog") as asked, before_its_scripts(page):
        page.locator("[action$=discard] summary").click()
        page.get_by_role("button", name="Discard this change").click()
    assert asked.value.message == "Discard this change? It cannot be reopened."
