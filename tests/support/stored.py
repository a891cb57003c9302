"""Backing up and restoring: the commands, a console to start from, and the lines of a backup."""

import gzip
import json
from io import StringIO

import pytest
from django.core.management import call_command

from tests.support.cast import SHOP
from tests.support.database import add_standard_rows


def run(*words):
    """Gives what the command printed: its results, then its warnings."""
    out, err = StringIO(), StringIO()
    call_command(*map(str, words), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def start_afresh():
    run("flush", "--no-input")
    add_standard_rows()


@pytest.fixture
def small_shop(committed_db):
    run("import_skills", SHOP / "skills.yaml", "--cases", SHOP / "cases.csv", "--embedder", "none")


def lines_of(file):
    return [json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()]


def write_lines(file, lines):
    compact = (json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    file.write_bytes(gzip.compress("".join(compact).encode()))
