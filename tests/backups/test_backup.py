import gzip
import json
import stat
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO, TextIOWrapper

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from skills_app.backups import save
from skills_app.models import AuditEvent, Owner, Release, Skill, Trace, User
from tests.support.cast import person
from tests.support.history import PASSWORD
from tests.support.page_steps import publish
from tests.support.served import command
from tests.support.stored import lines_of, run, start_afresh, write_lines
from tests.support.traffic import PHONE, sent
from tests.support.visitor import Visitor


@pytest.fixture
def file(tmp_path):
    return tmp_path / "console.backup"


def everything():
    """Each row as the models read it, which is not how a backup does."""
    kept = set(apps.get_models(include_auto_created=True)) - {Session}
    rows = {m: m._base_manager.order_by("pk") for m in kept if m._meta.managed}
    rows[AuditEvent] = rows[AuditEvent].exclude(verb="restore")
    return {model._meta.label: list(each.values()) for model, each in rows.items()}


def place_of(lines, table):
    return next(n for n, line in enumerate(lines) if "table" in line and line["table"] == table)


def refusal(*words):
    with pytest.raises(CommandError) as caught:
        run(*words)
    assert caught.value.returncode == 2
    return str(caught.value)


def test_a_restored_console_is_the_same_and_goes_on_working(api_key, file, client, settings):
    erased = Trace.objects.get(pk=sent("Forget me").rpartition("/")[2])
    last_id = erased.pk
    erased.delete()
    before, session = everything(), Session.objects.first().pk
    run("backup", file)
    text = gzip.decompress(file.read_bytes()).decode()
    assert [
        each for each in (api_key, PASSWORD, session, settings.SECRET_KEY) if each in text
    ] == []
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    start_afresh()
    said, warned = run("restore", file)

    assert said.startswith("Restored") and not warned
    assert everything() == before and not Session.objects.exists()
    assert AuditEvent.objects.first().verb == "restore"
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {api_key}"
    assert len(client.get("/api/v1/traces", {"search": PHONE}).json()["results"]) == 1
    assert int(sent("Hello again").rpartition("/")[2]) > last_id
    owner, reviewer = (Visitor(User.objects.get(username=n)) for n in ("owner", "reviewer"))
    reviewer.post("/releases/4/promote")
    publish(owner, reviewer, "Changes the address. 修改收货地址", "change_address")
    assert "Release 5 is live" in reviewer.text


@pytest.mark.slow
def test_releases_are_identical_after_a_move_to_postgresql(api_key, file, postgres_url, tmp_path):
    run("backup", file)
    again = tmp_path / "again.backup"

    command(tmp_path / "new", "restore", file, DATABASE_URL=postgres_url)
    command(tmp_path / "new", "backup", again, DATABASE_URL=postgres_url)

    exported = command(tmp_path / "new", "export_release", 3, DATABASE_URL=postgres_url)
    assert exported.encode() == bytes(Release.objects.get(number=3).files.get().yaml)
    before = everything()
    start_afresh()
    run("restore", again)
    assert everything() == before


def test_a_backup_is_of_one_moment_and_keeps_no_writer_waiting(small_shop, file, monkeypatch):
    owner, reviewer = person("o", "editor", ["Logistics"]), person("r", "reviewer", ["Logistics"])
    before, read_table = everything(), save._table

    def publish_elsewhere():
        try:
            return publish(owner, reviewer).text
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:

        def interrupted(model):
            if model._meta.db_table == Release._meta.db_table:
                assert "Release 2 is live" in pool.submit(publish_elsewhere).result(timeout=30)
            return read_table(model)

        monkeypatch.setattr(save, "_table", interrupted)
        run("backup", file)

    assert Release.objects.count() == 2
    start_afresh()
    run("restore", file)
    assert everything() == before


def test_a_failed_backup_leaves_the_last_one(small_shop, file, monkeypatch):
    run("backup", file)
    last = file.read_bytes()

    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(save.os, "fsync", disk_full)
    assert "No space left" in refusal("backup", file)
    assert file.read_bytes() == last and list(file.parent.iterdir()) == [file]


def test_a_backup_replaces_only_a_backup(small_shop, file):
    run("backup", file)
    run("backup", file)
    file.write_text("My notes")
    for path in (file, file.parent):
        assert "is not a backup" in refusal("backup", path)
    assert file.read_text() == "My notes"


def test_a_console_that_has_data_is_left_alone(small_shop, file):
    run("backup", file)
    Owner.objects.create(name="Since")
    before = everything()
    assert "has data already (skills, test messages" in refusal("restore", file)
    assert everything() == before


def test_a_bad_file_is_refused_with_the_cause_and_changes_nothing(small_shop, file):
    run("backup", file)
    whole, lines = file.read_bytes(), lines_of(file)
    header, skills = lines[0], place_of(lines, "skills_app_skill")
    start_afresh()
    before = everything()

    def with_skill(**values):
        row = dict(zip(lines[skills]["columns"], lines[skills + 1], strict=True)) | values
        return [*lines[: skills + 1], list(row.values()), *lines[skills + 2 :]]

    newer = [*header["migrations"], ["skills_app", "9999_later"]]
    bad = [
        ("is not a backup", b""),
        ("is not a backup", b"skills: []"),
        ("is not a backup", [{"format": "other"}]),
        ("is cut short", whole[: len(whole) * 3 // 4]),
        ("is cut short", lines[:-1]),
        ("checksum", whole[:-8] + bytes(4) + whole[-4:]),
        ("newer version", [header | {"version": 2}, *lines[1:]]),
        ("newer version.*9999_later", [header | {"migrations": newer}, *lines[1:]]),
        ("which tables", [header | {"migrations": []}, *lines[1:]]),
        ("a row does not fit", [*lines[: skills + 1], [1], *lines[skills + 1 :]]),
        ("no table 'x'", [*lines[:-1], {"table": "x", "columns": []}, lines[-1]]),
        ("other columns", [*lines[:-1], lines[skills] | {"columns": ["x"]}, lines[-1]]),
        ("lacks the table", [*lines[:skills], lines[-1]]),
        ("wrong kind", with_skill(id="one")),
        ("refuses, in skills_app_skill", with_skill(name="not a name")),
        ("a link between tables", with_skill(owner_id=10**6)),
    ]
    for cause, content in bad:
        file.write_bytes(content) if isinstance(content, bytes) else write_lines(file, content)
        with pytest.raises(CommandError, match=f"console.backup .*{cause}.*Nothing was restored"):
            run("restore", file)
        assert everything() == before, cause
    assert "No such file" in refusal("restore", file.with_name("missing"))


def test_a_newer_database_is_not_backed_up_in_part(small_shop, file):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("skills_app", "9999_later")
    try:
        assert "newer version" in refusal("backup", file) and not file.exists()
    finally:
        recorder.record_unapplied("skills_app", "9999_later")


def test_restoring_under_another_key_says_what_will_not_work(small_shop, file, settings):
    run("backup", file)
    start_afresh()
    settings.SECRET_KEY = "another"
    _said, warned = run("restore", file)
    assert "second factor" in warned and "SKILL_CONSOLE_SECRET_KEY" in warned
    assert Release.objects.count() == 1


def test_a_nul_from_sqlite_does_not_stop_a_restore(small_shop, file):
    run("backup", file)
    lines = lines_of(file)
    for table, column, value in (
        ("skills_app_skill", "title", "a\0b"),
        ("skills_app_auditevent", "after", json.dumps(["a\0b", "\\u0000"])),
    ):
        place = place_of(lines, table)
        lines[place + 1][lines[place]["columns"].index(column)] = value
    write_lines(file, lines)
    start_afresh()

    _said, warned = run("restore", file)

    kept = "a\ufffdb" if connection.vendor == "postgresql" else "a\0b"
    assert Skill.objects.earliest("id").title == kept
    assert AuditEvent.objects.earliest("id").after == [kept, "\\u0000"]
    assert ("in 2 values" in warned) == (connection.vendor == "postgresql")


def test_a_backup_can_be_piped_in(small_shop, file, monkeypatch):
    run("backup", file)
    start_afresh()
    monkeypatch.setattr("sys.stdin", TextIOWrapper(BytesIO(file.read_bytes())))
    run("restore", "-")
    assert Release.objects.count() == 1
