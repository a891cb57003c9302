from importlib import import_module

import pytest
from django.apps import apps

add_standard_rows = import_module("skills_app.migrations.0002_standard_rows").add_rows


@pytest.fixture
def committed_db(transactional_db):
    """For tests with threads or a server. Emptying the tables takes the standard rows too."""
    add_standard_rows(apps, None)


@pytest.fixture(autouse=True)
def _standard_rows(request):
    """An earlier test of the kind above may have emptied the tables."""
    if "db" in request.fixturenames and "transactional_db" not in request.fixturenames:
        request.getfixturevalue("db")
        add_standard_rows(apps, None)
