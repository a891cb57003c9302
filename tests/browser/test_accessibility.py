import re
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from django.urls import resolve
from playwright.sync_api import expect

from tests.browser.steps import REWORDED, open_editor

AXE = Axe()
# The rules whose result depends on colours or on the width.
LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "target-size"]
MAIN_PAGES = """home skills skill editor changes change run result review cases case traces trace
report reports health playground releases release import people keys profile audit
notifications webhooks"""


def faults_of(page):
    """Light on a desk, then dark on a phone."""
    found = set()
    for scheme, width, options in (("light", 1280, {}), ("dark", 390, {"runOnly": LOOKS})):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        result = AXE.run(page, options=options | {"resultTypes": ["violations"]}).response
        found |= {
            f"{each['id']} ({scheme}): {each['nodes'][0]['html'][:120]}"
            for each in result["violations"]
            if each["impact"] in ("serious", "critical")
        }
        if page.evaluate("document.documentElement.scrollWidth") > width:
            found.add(f"wider than {width}")
    return found


def one_page_of_each_kind(page, waiting):
    """Opens these addresses, and those that their links lead to."""
    seen = set()
    while waiting:
        url = waiting.pop(0)
        name = resolve(urlsplit(url).path).url_name
        if name in seen or not name or re.search("download|template", name):
            continue
        seen.add(name)
        page.goto(url)
        yield name
        links = page.evaluate(
            "[...document.links].filter(a => a.host == location.host).map(String)"
        )
        waiting += links


def reach(page, label):
    """Presses Tab until the control has the focus, and checks that one can see that it has."""
    for _ in range(150):
        page.keyboard.press("Tab")
        said, outline = page.evaluate(
            """() => { const e = document.activeElement;
                return [(e.labels?.[0] ?? e).innerText, getComputedStyle(e).outlineStyle] }"""
        )
        if said.strip().startswith(label):
            assert outline != "none", label
            return
    raise AssertionError(f"The keyboard does not reach “{label}” on {page.url}")


def go(page, label):
    reach(page, label)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_no_page_has_a_serious_fault_light_or_dark_wide_or_narrow(demo, open_page, sign_in):
    faults = {"sign-in": faults_of(open_page(demo.url))}
    page = sign_in("admin")
    open_editor(page).fill(REWORDED)
    expect(page.locator("#preview del").last).to_be_visible()
    starts = [page.url, "/runs/1", "/runs/1/cases/1", "/traces/1/report"]
    for name in one_page_of_each_kind(page, starts):
        faults[name] = faults_of(page)
    assert set(MAIN_PAGES.split()) <= faults.keys()
    assert {name: found for name, found in faults.items() if found} == {}


def test_a_change_is_written_approved_and_published_by_keyboard_alone(sign_in):
    owner = sign_in("owner")
    for label in ("Skills", "Track a parcel", "Edit"):
        go(owner, label)
    reach(owner, "What it does")
    owner.keyboard.press("Control+A")
    owner.keyboard.insert_text(REWORDED)
    go(owner, "Compare with live")
    expect(owner.locator(".verdict")).to_contain_text("Fixes")
    go(owner, "Ask for review")
    reach(owner, "What changed, and why?")
    owner.keyboard.insert_text("Returns belong to another skill.")
    go(owner, "Send to the reviewers")

    reviewer = sign_in("reviewer")
    go(reviewer, "Track a parcel")
    for box in reviewer.locator("[name=accepted]").all():
        reach(reviewer, box.evaluate("e => e.labels[0].innerText").strip())
        reviewer.keyboard.press("Space")
    reach(reviewer, "Comment")
    reviewer.keyboard.insert_text("What breaks is rare.")
    go(reviewer, "Approve")
    go(reviewer, "Publish")
    expect(reviewer.get_by_role("heading", name="Release 2 Live")).to_be_visible()


def test_escape_closes_a_menu_and_returns_to_its_button(sign_in):
    page = sign_in("owner")
    page.goto("/skills/track_parcel")
    reach(page, "More")
    page.keyboard.press("Enter")
    reach(page, "Change title or team")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Change title or team")).to_be_hidden()
    expect(page.locator(".menu > summary")).to_be_focused()
