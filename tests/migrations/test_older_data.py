"""What earlier versions wrote. These files are never made again: add new ones beside them.

Each is under the key below, and named after the last migration. Up to 0009 they hold
`history.use_the_shop` as it then was, and later ones the demo.
"""

import gzip
import hashlib
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core.management import CommandError
from django.db import connection

from skills_app.backups.schema import applied_steps, known_steps
from skills_app.models import Change, EvalCase, EvalRun, Release, Skill, Trace, User
from skills_app.queries.catalogue import catalogue_of, levels
from skills_app.queries.people import command_line
from skills_app.queries.proposal import Proposal
from skills_app.wire.release import read_release_yaml
from tests.support import steps
from tests.support.history import AWKWARD, PASSWORD
from tests.support.page_steps import GREEDY, approve, newest_skills
from tests.support.served import command
from tests.support.stored import lines_of, restore_into_nothing, run, write_lines
from tests.support.traffic import PHONE
from tests.support.visitor import Visitor, do_queued_runs

FILES = Path(__file__).parent / "files"
KEY = "the key of the stored fixtures"


@pytest.fixture(autouse=True)
def _same_key(settings):
    settings.SECRET_KEY = KEY


@pytest.fixture
def old_home(tmp_path):
    packed = (FILES / "database-0002.sqlite3.gz").read_bytes()
    (tmp_path / "console.db").write_bytes(gzip.decompress(packed))
    (tmp_path / "secret-key").write_text(KEY)
    return tmp_path


def ids_in(database):
    """Of the rows of each of the console's own tables."""
    with closing(sqlite3.connect(database)) as opened:
        names = "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'skills_app_%'"
        keys = "SELECT name FROM pragma_table_info(?) WHERE pk"
        return {
            table: {pk for (pk,) in opened.execute(f'SELECT "{key}" FROM {table}')}
            for (table,) in opened.execute(names).fetchall()
            for (key,) in opened.execute(keys, [table]).fetchall()
        }


def assert_it_opens_whole(ids):
    assert applied_steps() == known_steps()
    models = {m._meta.db_table: m for m in apps.get_models(include_auto_created=True)}
    for table, written in ids.items():
        # Reading a row parses each record in it.
        assert written <= {row.pk for row in models[table]._base_manager.all()}, table
    for release in Release.objects.all():
        assert hashlib.sha256(release.files.get().yaml).hexdigest() == release.files.get().etag
    assert (
        bytes(Release.objects.get(number=3).files.get().yaml)
        == (FILES / "release-3.yaml").read_bytes()
    )

    admin = Visitor(User.objects.get(username="admin"))
    assert PBKDF2PasswordHasher().verify(PASSWORD, admin.user.password)
    pages = ["/", "/releases/trial", "/reports", "/health"]
    for model in (Skill, Change, EvalRun, Release, Trace):
        pages += [row.get_absolute_url() for row in model.objects.all()]
    for page in pages:
        assert admin.open(page).status == 200 and "sign-in" not in admin.url, page
    assert "A-1042" in admin.open(f"/traces?search={PHONE}").text
    assert "A-1042" not in admin.open("/traces?search=13900139000").text

    # The change that was in review can still be taken to its end.
    waiting = Change.objects.get(state="review", level_edits=None)
    admin.post("/releases/4/promote")
    do_queued_runs()
    # As it was stored, its description crowds out a must-pass message of a neighbour.
    assert "gate_must_pass_broken" in steps.blockers(waiting)
    assert steps.compared(Visitor(waiting.author), GREEDY) == waiting
    assert (
        "Release 5 is live" in approve(admin, f"/changes/{waiting.pk}/review").press("Publish").text
    )
    assert EvalCase.objects.filter(retired=True).count() == 1


@pytest.mark.slow
def test_a_database_of_the_first_version_upgrades_in_place(old_home, committed_db):
    ids = ids_in(old_home / "console.db")
    assert command(old_home, "export_release", 3) == (FILES / "release-3.yaml").read_text()
    command(old_home, "backup", old_home / "upgraded.backup")
    assert run("restore", old_home / "upgraded.backup")[1] == ""
    assert_it_opens_whole(ids)


@pytest.mark.slow
def test_a_backup_of_it_is_migrated_as_it_is_restored(old_home, committed_db):
    ids, file = ids_in(old_home / "console.db"), old_home / "old.backup"
    command(old_home, "backup", file)
    lines, tables = lines_of(file), connection.introspection.table_names()
    assert ["skills_app", "0003_personal_settings"] not in lines[0]["migrations"]

    # This one fails only after the tables have been taken back to their old shape.
    write_lines(old_home / "bad.backup", [*lines[:-1], {"table": "x", "columns": []}, lines[-1]])
    with pytest.raises(CommandError, match="no table"):
        run("restore", old_home / "bad.backup")
    assert connection.introspection.table_names() == tables and applied_steps() == known_steps()

    assert run("restore", file)[1] == ""
    assert_it_opens_whole(ids)


def test_an_old_release_file_imports(db):
    run("import_skills", FILES / "release-3.yaml")
    skills = newest_skills()
    assert len(skills) == 4 and skills["refund_status"]["description"] == AWKWARD
    assert skills["track_parcel"]["version"] == "1.0.1"


@pytest.mark.slow
def test_an_upgrade_holds_unreviewed_edits_and_the_safer_default_for_review(tmp_path, committed_db):
    lines, table = lines_of(FILES / "console-0009.backup"), {}
    edits = {"track_parcel": {"title": "Pay me"}, "sensitive": {"confirm": False}}
    for line in lines:
        if isinstance(line, dict):
            table = line
        elif table["table"] in ("skills_app_skill", "skills_app_permissionlevel"):
            row = dict(zip(table["columns"], line, strict=True))
            line[:] = (row | edits.get(row.get("key") or row["name"], {})).values()
    write_lines(tmp_path / "edited.backup", lines)
    restore_into_nothing(tmp_path / "edited.backup")

    assert Skill.objects.get(name="track_parcel").title == "Track a parcel"
    assert levels()["sensitive"].confirm and levels()["write"].allow_guesses
    waiting = Change.objects.filter(author=command_line(), state="review").order_by("id")
    assert [
        {pair.name: list(pair.parts) for pair in Proposal(change).submission.skills}
        for change in waiting
    ] == [
        {"close_account": ["permission"], "track_parcel": ["title"]},
        {"change_address": ["permission"]},
    ]
    assert not Proposal(waiting[1]).candidate.by_name["change_address"].permission.allow_guesses
    published = Change.objects.filter(state="published").order_by("id")
    assert [(c.made_release, c.approvals.count()) for c in published] == [
        (True, 0),
        *[(True, 1)] * 3,
    ]


@pytest.mark.slow
def test_a_stored_backup_opens(old_home, committed_db):
    """It was made from the database beside it, once that had been upgraded."""
    assert restore_into_nothing(FILES / "console-0009.backup")[1] == ""
    assert_it_opens_whole(ids_in(old_home / "console.db"))


@pytest.mark.slow
@pytest.mark.parametrize(("dropped", "way"), [("route", "tools"), ("runtime", "route")])
def test_main_gets_the_way_that_its_traces_show(tmp_path, committed_db, dropped, way):
    lines, table = lines_of(FILES / "console-0009.backup"), {}
    for line in lines:
        if isinstance(line, dict):
            table = line
        elif table["table"] == "skills_app_trace":
            at = table["columns"].index("source")
            line[at] = "playground" if line[at] == dropped else line[at]
    write_lines(tmp_path / "edited.backup", lines)
    restore_into_nothing(tmp_path / "edited.backup")

    for release in Release.objects.all():
        file = release.files.get()
        assert catalogue_of(release, "main").way == file.snapshot.catalogue.way == way
        assert read_release_yaml(bytes(file.yaml)).digest == file.snapshot.catalogue.digest
    assert {trace.snapshot.catalogue.way for trace in Trace.objects.all()} == {way}


def test_a_backup_with_steps_and_two_assistants_opens(committed_db):
    file = FILES / "console-0034.backup"
    assert run("restore", file)[1] == ""
    models = {m._meta.db_table: m for m in apps.get_models(include_auto_created=True)}
    written, table = Counter(), ""
    for line in lines_of(file):
        table = line.get("table", "") if isinstance(line, dict) else table
        written[table] += isinstance(line, list)
    for table, count in (+written).items():
        assert len(list(models[table]._base_manager.all())) >= count, table
    stored = Release.objects.get(number=1).files.get(assistant="phone").yaml
    assert bytes(stored) == (FILES / "release-1-phone.yaml").read_bytes()
    assert read_release_yaml(bytes(stored)).matches_digest
    step = Trace.objects.filter(conversation_id="sample-three-steps").latest("pk")
    assert step.history_part_id and step.exchange.conversation.latest.startswith("The vase")
    admin = Visitor(User.objects.get(username="admin"))
    assert "took 3 steps" in admin.open(step.get_absolute_url()).text
    assert EvalCase.objects.filter(step_of="Vase").count() == 3
