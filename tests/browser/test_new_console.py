import re

from playwright.sync_api import expect

from tests.browser.steps import press
from tests.served import served


def test_from_nothing_to_a_first_release_by_folder(tmp_path, open_page):
    folder = tmp_path / "skills" / "pick_up"
    folder.mkdir(parents=True)
    (folder / "skill.yaml").write_text("name: pick_up\ndescription: Books a pickup.\n")
    (folder / "prompt.md").write_text("Ask for the day first.")
    with served(tmp_path / "home", "serve") as console:
        page = open_page(console.url)
        page.goto(re.search(r"http://\S+", console.stdout.readline())[0])
        page.locator("[name=username]").fill("first")
        for box in page.locator("[type=password]").all():
            box.fill("a long enough phrase")
        press(page, "Create and sign in")
        press(page, "Import skills")
        page.get_by_label("Or a whole folder").set_input_files(folder.parent)
        page.get_by_label("Or paste rows").fill("message\tskill\nCollect it\tpick_up")
        press(page, "Preview")
        press(page, "Import")
        expect(page.get_by_text("Release 1 is live")).to_be_visible()
        press(page, "pick_up")
        expect(page.get_by_text("Ask for the day first.")).to_be_visible()
