import re

from playwright.sync_api import expect

from tests.browser.steps import press
from tests.support.identity_provider import IdentityProvider
from tests.support.served import served


def fill_passwords(page):
    page.wait_for_load_state()
    for box in page.locator("[type=password]").all():
        box.fill("a long enough phrase")


def become_first_admin(console, open_page):
    page = open_page(console.url)
    page.goto(re.search(r"http://\S+", console.stdout.readline())[0])
    page.locator("[name=username]").fill("first")
    fill_passwords(page)
    press(page, "Create and sign in")
    page.get_by_role("heading", name="Home").wait_for()
    return page


def test_from_nothing_to_a_first_release_by_folder(tmp_path, database_url, open_page):
    folder = tmp_path / "skills" / "pick_up"
    folder.mkdir(parents=True)
    (folder / "skill.yaml").write_text("name: pick_up\ndescription: Books a pickup.\n")
    (folder / "prompt.md").write_text("Ask for the day first.")
    with served(tmp_path / "home", "serve", DATABASE_URL=database_url) as console:
        page = become_first_admin(console, open_page)
        press(page, "Import skills")
        page.get_by_label("Or a whole folder").set_input_files(folder.parent)
        page.get_by_label("Or paste rows").fill("message\tskill\nCollect it\tpick_up")
        press(page, "Preview")
        press(page, "Import")
        expect(page.get_by_text("Release 1 is live")).to_be_visible()
        press(page, "pick_up")
        expect(page.get_by_text("Ask for the day first.")).to_be_visible()


def test_from_an_invitation_to_single_sign_on_and_a_new_password(
    tmp_path, database_url, open_page, monkeypatch
):
    with IdentityProvider() as provider:
        for name, value in provider.variables.items():
            monkeypatch.setenv(name, value)
        provider.claims = {"sub": "1", "email": "staff@example.com", "email_verified": True}
        with served(tmp_path / "home", "serve", DATABASE_URL=database_url) as console:
            admin = become_first_admin(console, open_page)
            admin.goto("/settings/people/new")
            admin.get_by_label("Sign-in name").fill("staff")
            admin.get_by_label("E-mail address").fill("staff@example.com")
            press(admin, "Save")
            invited = open_page(admin.locator("#secret").inner_text())
            fill_passwords(invited)
            press(invited, "Save password")
            for label in ("My settings", "Change password"):
                press(invited, label)
            expect(invited.get_by_role("heading", name="Change password")).to_be_visible()
            fill_passwords(invited)
            press(invited, "Save password")
            expect(invited.get_by_role("heading", name="My settings")).to_be_visible()

            by_provider = open_page(console.url)
            press(by_provider, "Sign in with your company account")
            expect(by_provider.locator(".me")).to_contain_text("staff")
