import os
import shutil

import pytest
from filelock import FileLock
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.served import served

_POLICY = "Content Security Policy"

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def first_started(tmp_path_factory, worker_id):
    """The home of a demo that has been set up, once for all of pytest's workers."""
    own = tmp_path_factory.getbasetemp()
    home = (own if worker_id == "master" else own.parent) / "first-started"
    with FileLock(home.with_suffix(".lock")):
        if not home.exists():
            with served(starting := tmp_path_factory.mktemp("home"), "demo"):
                pass
            starting.rename(home)
    return home


@pytest.fixture
def demo(first_started, tmp_path):
    """A demo that nobody has touched. A demo is always on SQLite."""
    home = shutil.copytree(first_started, tmp_path / "home", symlinks=True)
    with served(home, "demo") as process:
        process.home = home / "demo"
        yield process


@pytest.fixture(scope="package")
def chromium():
    """Closed when this folder is done, since Django makes no query beside its event loop."""
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("Chromium is not installed")
        yield browser


@pytest.fixture
def open_page(chromium):
    """Each page is another person's browser. A script, policy or server error fails the test."""
    faults = []

    def open_page(url, width=1280):
        page = chromium.new_page(base_url=url, viewport={"width": width, "height": 800})
        page.on("pageerror", faults.append)
        page.on("console", lambda said: _POLICY in said.text and faults.append(said.text))
        page.on("response", lambda reply: reply.status >= 500 and faults.append(reply.url))
        page.goto(url)
        return page

    yield open_page
    for context in chromium.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def sign_in(demo, open_page):
    def sign_in(role, **options):
        page = open_page(demo.url, **options)
        page.locator(f"button[value={role}]").click()
        page.get_by_role("heading", name="Home").wait_for()
        return page

    return sign_in
