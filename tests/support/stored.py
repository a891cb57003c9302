"""Backing up and restoring: the commands, a console to start from, and the lines of a backup."""

import gzip
import json
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command
from django.db import connection

from skills_app.backups.schema import known_steps, migrate_to
from skills_app.management.tables import add_standard_rows
from tests.support.cast import SHOP


def run(*words):
    """Gives what the command printed: its results, then its warnings."""
    out, err = StringIO(), StringIO()
    call_command(*map(str, words), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def start_afresh():
    run("flush", "--no-input")
    add_standard_rows()


def restore_into_nothing(file):
    """As on a new machine. Tables that are there would first be migrated back, which is slow."""
    if connection.vendor == "sqlite":
        connection.close()
        database = Path(connection.settings_dict["NAME"])
        for each in database.parent.glob(f"{database.name}*"):
            each.unlink()
    else:
        connection.cursor().execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    try:
        return run("restore", file)
    finally:
        migrate_to(known_steps())


@pytest.fixture
def small_shop(committed_db):
    run("import_skills", SHOP / "skills.yaml", "--cases", SHOP / "cases.csv", "--embedder", "none")


def lines_of(file):
    return [json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()]


def write_lines(file, lines):
    compact = (json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    file.write_bytes(gzip.compress("".join(compact).encode()))
