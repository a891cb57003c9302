"""Starting on PostgreSQL and Redis, and being told why not."""

import socket
import subprocess
import sys

import psycopg
import pytest

from tests.support.served import MANAGE, environment

pytestmark = pytest.mark.slow


@pytest.fixture
def closed_port():
    """Bound, so that nothing else can take it, and not listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def refusal(home, *words, without="nothing", **variables):
    script = f"import sys; sys.modules['{without}'] = None; from console.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, *words],
        cwd=MANAGE.parent,
        env=environment(home, **variables),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 2
    assert "Traceback" not in done.stderr and "hunter2" not in done.stderr
    return done.stderr


def test_a_missing_extra_is_named(tmp_path, closed_port):
    database, broker = (f"{each}://127.0.0.1:{closed_port}/0" for each in ("postgres", "redis"))
    assert "[postgres]" in refusal(tmp_path, "serve", without="psycopg", DATABASE_URL=database)
    assert "[redis]" in refusal(tmp_path, "worker", without="redis", CELERY_BROKER_URL=broker)


def test_an_address_of_the_wrong_shape_is_refused(tmp_path):
    assert "postgres://" in refusal(tmp_path, "serve", DATABASE_URL="me:hunter2@localhost")
    assert "redis://" in refusal(tmp_path, "serve", CELERY_BROKER_URL="localhost")


def test_an_unreachable_database_is_named_without_its_password(tmp_path, closed_port):
    url = f"postgres://me:hunter2@127.0.0.1:{closed_port}/console"
    said = refusal(tmp_path, "serve", DATABASE_URL=url)
    assert "DATABASE_URL" in said and str(closed_port) in said


def test_a_worker_says_that_it_needs_a_broker_that_it_can_reach(tmp_path, processes, closed_port):
    assert "needs CELERY_BROKER_URL" in refusal(tmp_path, "worker", **processes.variables)
    url = f"redis://:hunter2@127.0.0.1:{closed_port}/0"
    said = refusal(tmp_path, "worker", CELERY_BROKER_URL=url, **processes.variables)
    assert "Cannot reach" in said and str(closed_port) in said


def test_machines_that_start_at_once_migrate_once(tmp_path, postgres_url):
    machines = [
        subprocess.Popen(
            [sys.executable, MANAGE, "create_key", name],
            env=environment(tmp_path / name, DATABASE_URL=postgres_url),
            stdout=subprocess.DEVNULL,
        )
        for name in "abc"
    ]
    assert [each.wait(120) for each in machines] == [0, 0, 0]
    with psycopg.connect(postgres_url) as database:
        repeated = "SELECT name FROM django_migrations GROUP BY app, name HAVING count(*) > 1"
        assert database.execute(repeated).fetchall() == []
        assert database.execute("SELECT count(*) FROM skills_app_apikey").fetchone() == (3,)
