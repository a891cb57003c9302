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


def test_two_tabs_give_a_conflict_that_keeps_both_texts(sign_in):
    first, second = sign_in("owner"), sign_in("owner")
    theirs = open_editor(first)
    theirs.wait_for()
    mine = open_editor(second)
    mine.wait_for()
    theirs.fill("Theirs.")
    expect(first.locator("#save-state")).to_have_text("Saved")

    mine.fill("Mine.")

    expect(second.locator("#notice del")).to_have_text("Theirs")
    press(second, "Save mine over theirs")
    expect(second.locator("#notice")).to_be_hidden()
    first.reload()
    expect(theirs).to_have_value("Mine.")
