import gc

import pytest
from django.db import connection

from skills_app.jobs.side_connection import side_connection
from skills_app.management.tables import add_standard_rows
from tests.support.migrated import copy_migrated
from tests.support.processes import processes  # noqa: F401
from tests.support.services import database_url, postgres_url, redis_server  # noqa: F401

_DATABASE_FIXTURES = {"db", "transactional_db", "live_server", "database_url"}
_SLOW_FIXTURES = {"filled", "open_page", "processes"}


def pytest_addoption(parser):
    about = "Fail a test that would be skipped, unless it needs a real chat model or git history."
    parser.addoption("--no-skips", action="store_true", help=about)
    about = "Sound and unsound requests to make up for each route of the API."
    parser.addoption("--requests", type=int, default=2, help=about)


def pytest_configure(config):
    config.addinivalue_line("markers", "database: runs on each database; set by its fixtures")
    config.addinivalue_line("markers", "git_history: needs a commit that a shallow clone lacks")
    config.addinivalue_line("markers", "slow: sweeps, real processes, races, the browser, fuzzing")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks tests by what they use, so that a new one lands in the right run."""
    for item in items:
        if _SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker("slow")
        if _DATABASE_FIXTURES & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")


def pytest_collection_finish():
    """With so much imported, collecting garbage at Python's usual pace slows every test."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    is_excused = item.get_closest_marker("real_model") or item.get_closest_marker("git_history")
    is_required = item.config.getoption("no_skips") and not is_excused
    if report.skipped and is_required:
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """On SQLite, the tests' database begins as a copy of one that is migrated already."""
    if connection.vendor == "sqlite":
        copy_migrated(connection.settings_dict["TEST"]["NAME"])
    return connection.vendor == "sqlite"


@pytest.fixture
def committed_db(transactional_db):
    """For tests with threads or a server. Emptying the tables takes the standard rows too."""
    add_standard_rows()


@pytest.fixture(autouse=True)
def _no_connection_left():
    """PostgreSQL drops no database that is in use."""
    yield
    side_connection.close()


@pytest.fixture(autouse=True)
def _no_failed_write_remembered(monkeypatch):
    monkeypatch.setattr("skills_app.jobs.storage._failed_at", float("-inf"))


@pytest.fixture(autouse=True)
def _standard_rows(request):
    """An earlier test of the kind above may have emptied the tables."""
    if "db" in request.fixturenames and "transactional_db" not in request.fixturenames:
        request.getfixturevalue("db")
        add_standard_rows()
