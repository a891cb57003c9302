"""A change's way through the pages, click by click. For mere set-up, `steps` is quicker."""

import yaml

from skills_app.models import Release
from tests.support.visitor import do_queued_runs

LIVE = "Shows where a parcel or a delivery is."
FIXING = "Shows where a parcel or a delivery is, and if the courier has scanned it."
GREEDY = "Shows where a parcel or a delivery is. It is late and missing."
SAVE = "Edit another skill too"


def edit(editor, skill="track_parcel"):
    editor.open(f"/skills/{skill}")
    return editor.press("Edit" if "Edit" in editor.buttons else "Propose an edit")


def compare(editor, summary, skill="track_parcel", **typed):
    edit(editor, skill).press("Compare with live", summary=summary, **typed)
    do_queued_runs()
    return editor.reload()


def ask_for_review(editor):
    """From a finished comparison. Returns the address of the review page."""
    return editor.follow("Ask for review").press("Send to the reviewers", note="Clearer.").url


def propose(editor, summary=FIXING, skill="track_parcel", **typed):
    return ask_for_review(compare(editor, summary, skill, **typed))


def approve(reviewer, url):
    reviewer.open(url)
    broken = reviewer.values("[name=accepted]")
    return reviewer.press("Approve", accepted=broken, comment="These are rare." if broken else "")


def publish(editor, reviewer, summary=FIXING, skill="track_parcel", **typed):
    return approve(reviewer, propose(editor, summary, skill, **typed)).press("Publish")


def finish_review(editor, reviewer):
    """From a change's first page to its approval."""
    editor.press("Compare with live")
    do_queued_runs()
    return approve(reviewer, ask_for_review(editor.reload()))


def finish(editor, reviewer):
    return finish_review(editor, reviewer).press("Publish")


def newest_skills():
    return {
        each["name"]: each
        for each in yaml.safe_load(bytes(Release.objects.first().files.get().yaml))["skills"]
    }


def autosave(editor, **typed):
    data = editor.fields(editor.page.find(id="definition")) | typed
    return editor.client.post(editor.url, data, headers={"Accept": "application/json"}).json()


def add_server(admin, server, button="Save"):
    admin.open("/settings/models").follow("Add a server")
    return admin.press(button, name="local", base_url=server.url, model="tiny", retries=0)
