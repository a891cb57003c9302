from io import StringIO

import pytest
from django.apps import apps
from django.core.management import call_command

from tests.conftest import add_standard_rows
from tests.support.history import use_the_shop
from tests.web.conftest import SHOP


def run(*words):
    """Gives what the command printed: its results, then its warnings."""
    out, err = StringIO(), StringIO()
    call_command(*map(str, words), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def start_afresh():
    run("flush", "--no-input")
    add_standard_rows(apps, None)


@pytest.fixture
def small_shop(committed_db):
    run("import_skills", SHOP / "skills.yaml", "--cases", SHOP / "cases.csv", "--embedder", "none")


@pytest.fixture
def api_key(small_shop):
    """Of a console that has been used."""
    return use_the_shop()
