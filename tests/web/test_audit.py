import ast
import csv
import io
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from openpyxl import load_workbook

import skills_app
from skills_app.actions.admin.endpoints import save_endpoint
from skills_app.actions.guards import audit
from skills_app.actions.traffic.privacy import note_reveal
from skills_app.i18n.audit import VERBS
from skills_app.models import AuditEvent, Endpoint, EvalCase, Owner, Skill, Trace, Verdict
from tests.support import steps
from tests.support.traffic import PHONE, misrouted


def sentences(admin, **filters):
    return admin.open("/audit").press("Search", **filters).all("li p")


def table(admin, link="CSV"):
    content = admin.follow(link).response.content
    if link == "CSV":
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    header, *rows = load_workbook(io.BytesIO(content)).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_every_verb_that_is_recorded_has_a_label_and_a_sentence():
    verbs = [
        node.args[1]
        for path in Path(skills_app.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "audit"
    ]
    computed = {ast.unparse(verb) for verb in verbs if not isinstance(verb, ast.Constant)}
    assert computed == {"verdict.name.lower()"}
    written = {verb.value for verb in verbs if isinstance(verb, ast.Constant)}
    assert written | {name.lower() for name in Verdict.names} <= VERBS.keys()


def test_it_tells_who_changed_approved_published_and_rolled_back(owner, reviewer, admin):
    steps.published(owner, reviewer)
    reviewer.post("/releases/1/roll-back", reason=f"{PHONE} complained.", seen_live=2)

    assert sentences(admin, actor=reviewer.user.pk) == [
        "reviewer rolled back to release 1.",
        "reviewer published “Track a parcel”.",
        "reviewer approved “Track a parcel”.",
    ]
    rolled_back, published, _approved = admin.all("li")
    assert "Version of Track a parcel (track_parcel) 1.0.11.0.0" in rolled_back
    assert "complained" in rolled_back and PHONE not in rolled_back
    assert "(track_parcel) 1.0.01.0.1" in published and "Approved by reviewer" in published

    assert sentences(admin, verb="save_draft") == ["owner edited a draft of “Track a parcel”."]
    assert admin.all("dt")[0] == "What it does" and "courier" in admin.all("ins")[0]
    assert admin.follow("Track a parcel").url == "/skills/track_parcel"


def test_each_event_has_a_page_and_a_link_that_opens(owner, reviewer, support, admin):
    steps.published(owner, reviewer)
    misrouted(support, "Where is my money?", "refund_status")
    note_reveal(Trace.objects.get(), actor=admin.user)
    admin.open(f"/settings/people/{owner.user.pk}").press("Save", is_support="on")
    assert sentences(admin, verb="reveal") == [
        f"admin revealed personal data (conversation #{Trace.objects.get().pk})."
    ]
    links = {link["href"] for link in admin.open("/audit").page.select("main li a")}
    assert len(links) > AuditEvent.objects.count()
    assert {admin.open(link).status for link in links} == {200}


def test_filters_by_text_thing_and_date(owner, reviewer, admin):
    steps.published(owner, reviewer)
    assert sentences(admin, search="COURIER owner") == ["owner edited a draft of “Track a parcel”."]
    assert len(sentences(admin, search="track_parcel 1.0.1")) == 1
    assert sentences(admin, search="%") == sentences(admin, target_type="ApiKey") == []

    admin.open(f"/audit/{AuditEvent.objects.get(verb='approve').pk}").follow("All events about")
    assert [each.split()[1] for each in admin.press("Search").all("li p")] == [
        *("published", "approved", "asked", "opened")
    ]

    for day, hour in ((2, 23), (1, 23), (3, 0), (2, 0)):
        AuditEvent.objects.create(
            actor=admin.user,
            actor_name=f"{day}/{hour}",
            verb="comment",
            created=datetime(2020, 3, day, hour, tzinfo=UTC),
        )
    found = sentences(admin, since="2020-03-02", until="2020-03-02")
    assert [each.split()[0] for each in found] == ["2/0", "2/23"]
    assert sentences(admin, since="0001-01-01", until="9999-12-31") == sentences(admin)
    assert sentences(admin, since="soon") and "was left out" in admin.text


def test_no_customers_words_or_keys_are_recorded(support, admin):
    misrouted(support, "My zebra is late", "refund_status", arguments={"order": "zebra"})
    endpoint = Endpoint(name="e", base_url="https://models.example/v1?key=zebra", model="m")
    save_endpoint(endpoint, actor=admin.user)
    assert len(sentences(admin, actor=support.user.pk)) == 2
    assert "zebra" not in str(list(AuditEvent.objects.values()))


def test_an_upgrade_takes_a_customers_words_out_of_early_events(admin):
    row = EvalCase.objects.first()
    event = AuditEvent.objects.create(
        actor=admin.user,
        verb="add_case",
        target_type="EvalCase",
        target_id=row.pk,
        target_name=row.message,
        after=row.case.data(),
    )
    import_module("skills_app.migrations.0016_audit_without_words").scrub(apps, None)
    assert row.message.lower() not in str(list(AuditEvent.objects.values())).lower()
    for url in (f"/audit/{event.pk}", "/audit", "/audit.csv"):
        shown = admin.open(url).response.content.decode()
        assert f"test message #{row.pk}" in shown or f"#{row.pk}</a>" in shown
        assert row.message not in shown


@pytest.mark.parametrize("link", ["CSV", "Excel"])
def test_a_download_has_what_the_filters_match_as_text(owner, admin, link):
    steps.in_review(owner)
    team = Owner.objects.create(name="=1+1 <i>")
    audit(admin.user, "save_owner", team, before={"name": "Old"}, after={"name": "x" * 40_000})
    assert sentences(admin, verb="save_owner") == ["admin saved the team “=1+1 <i>”."]
    [row] = table(admin, link)
    assert (row["Person"], row["Before"]) == ("admin", "Name: Old")
    assert row["Thing"] == {"CSV": "'=1+1 <i>", "Excel": "=1+1 <i>"}[link]
    assert ("cut short" in row["After"]) == (link == "Excel")


def test_a_long_record_is_paged_without_counting_and_a_huge_download_refused(admin, monkeypatch):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            admin.open("/audit")
        return [query["sql"] for query in captured]

    skill = Skill.objects.first()
    audit(admin.user, "describe_skill", skill, after={"title": "First"})
    few = queries()
    for number in range(60):
        audit(admin.user, "describe_skill", skill, after={"title": f"Title {number}"})
    many = queries()
    assert len(many) <= len(few) and not any("COUNT" in q and "auditevent" in q for q in many)
    assert len(admin.all("li p")) + len(admin.follow("Older").all("li p")) == 63

    monkeypatch.setattr("skills_app.actions.guards.MOST_DOWNLOADED", 62)
    assert "A download holds up to 62 events" in admin.follow("CSV").text
    sentences(admin, verb="describe_skill")
    assert len(table(admin)) == 61
