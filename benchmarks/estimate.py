"""How long after typing stops the editor shows what is likely to move, in Chromium.

python -m benchmarks.estimate FOLDER    # which holds skills.yaml and cases.csv
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

import yaml
from playwright.sync_api import Page, sync_playwright

from tests.support.served import command, served

SKILLS = 5
TYPED = "Use it to find out about prices, plans and the latest news for a trip"
# From the last key to the first estimate that was asked for after it.
WATCH = """() => {
  let typed, asked;
  const send = window.fetch;
  window.fetch = (url, ...rest) => {
    if (String(url).endsWith("/likely")) asked = performance.now();
    return send(url, ...rest);
  };
  addEventListener("input", () => { typed = performance.now(); window.waited = null; }, true);
  new MutationObserver(() => { if (asked > typed) window.waited = performance.now() - typed; })
    .observe(document.getElementById("likely"), { childList: true });
}"""


def time_edits(page: Page, skill: str) -> list[float]:
    page.goto(f"/skills/{skill}")
    page.get_by_role("button", name="Edit", exact=True).click()
    page.locator("#likely .stack").wait_for(timeout=300_000)
    page.evaluate(WATCH)
    page.locator("[name=summary]").press("Control+End")
    waits = []
    for word in TYPED.split():
        page.keyboard.type(f" {word}", delay=120)
        waits.append(page.wait_for_function("() => window.waited").json_value())
        page.wait_for_timeout(1000)
    return waits


def main(folder: Path) -> None:
    names = [
        each["name"] for each in yaml.safe_load((folder / "skills.yaml").read_bytes())["skills"]
    ]
    with tempfile.TemporaryDirectory() as home:
        command(home, "import_skills", folder / "skills.yaml", "--cases", folder / "cases.csv")
        with served(home, "serve") as console, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(base_url=console.url)
            page.goto(re.findall(r"http://\S+", console.stdout.readline())[0])
            for box in page.locator("[name=username], [type=password]").all():
                box.fill("benchmark" if box.get_attribute("type") == "text" else "a long phrase")
            page.get_by_role("button", name="Create and sign in").click()
            page.wait_for_url("/")
            waits = [wait for name in names[:SKILLS] for wait in time_edits(page, name)]
    slow = quantiles(waits, n=20)[-1]
    print(f"{len(waits)} pauses: median {median(waits):.0f} ms, 95th percentile {slow:.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
