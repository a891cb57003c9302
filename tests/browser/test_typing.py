"""Typed text is never lost."""

from playwright.sync_api import expect

from tests.browser.steps import open_editor, press


def test_text_survives_composition_a_lost_connection_and_an_expired_sign_in(sign_in):
    page = sign_in("owner")
    summary, state = open_editor(page), page.locator("#save-state")
    summary.fill("查询")
    expect(state).to_have_text("Saved")

    keyboard = page.context.new_cdp_session(page)
    keyboard.send(
        "Input.imeSetComposition", {"text": "baog", "selectionStart": 4, "selectionEnd": 4}
    )
    keyboard.send("Input.insertText", {"text": "包裹"})
    expect(page.locator("#preview")).to_contain_text("查询包裹")

    page.context.set_offline(True)
    summary.fill("Typed offline.")
    expect(state).to_have_text("Not saved")
    page.context.set_offline(False)
    expect(state).to_have_text("Saved")

    page.context.clear_cookies()
    summary.fill("Typed after the sign-in expired.")
    press(page, "Edit another skill too")
    with page.context.expect_page() as tab:
        press(page, "Sign in in a new tab, then try again.")
    tab.value.locator("button[value=owner]").click()
    expect(state).to_have_text("Saved")
    page.reload()
    expect(summary).to_have_value("Typed after the sign-in expired.")


def test_two_people_type_at_once_and_a_reply_is_lost(sign_in):
    first, second = sign_in("owner"), sign_in("owner")
    theirs = open_editor(first)
    theirs.fill("Tracks a parcel.")
    expect(first.locator("#save-state")).to_have_text("Saved")
    mine, state = open_editor(second), second.locator("#save-state")
    second.route(second.url, lambda route: (route.fetch(), route.abort()), times=1)

    mine.fill("Tracks a parcel. Ask fi")
    expect(state).to_have_text("Not saved")
    mine.press_sequentially("rst.")
    theirs.fill("Finds a parcel.")
    expect(second.locator("#preview")).to_contain_text("Ask first.")
    theirs.blur()
    expect(theirs).to_have_value("Finds a parcel. Ask first.")

    mine.fill("Follows a parcel. Ask first.")
    expect(second.locator(".clash ins")).to_have_text(["Follows", "Finds"])
    press(second, "Keep mine")
    expect(state).to_have_text("Saved")
    expect(theirs).to_have_value("Follows a parcel. Ask first.")
