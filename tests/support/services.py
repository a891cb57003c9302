"""A real PostgreSQL and a real Redis for tests. A test that lacks one is skipped.

`TEST_POSTGRES_URL` names a server on which tests may create databases, and `.ci/with-postgres
COMMAND` provides one. With `DATABASE_URL`, the whole suite runs on that server. Redis needs only
`redis-server` on the path.
"""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest
import redis

from tests.support.waiting import wait_until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def new_database(server):
    name = f"test_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server)._replace(path=name).geturl()
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url():
    """An empty PostgreSQL database, whichever kind the suite runs on."""
    server = os.environ.get("TEST_POSTGRES_URL") or os.environ.get("DATABASE_URL", "")
    if not server.startswith("postgres"):
        pytest.skip("TEST_POSTGRES_URL is not set")
    with new_database(server) as url:
        yield url


@pytest.fixture
def database_url(request):
    """An empty database of the kind that the suite runs on. "" is SQLite, in the home folder."""
    is_postgres = os.environ.get("DATABASE_URL", "").startswith("postgres")
    return request.getfixturevalue("postgres_url") if is_postgres else ""


class RedisServer:
    """Keeps nothing on disk, so a restart loses every message."""

    def __init__(self, folder, *options):
        self.folder, self.port, self.options = folder, free_port(), options
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        words = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(
            [*words, *self.options], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        wait_until(self._answers)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


@contextmanager
def running_redis(folder, *options):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    server = RedisServer(folder, *options)
    server.start()
    try:
        yield server
    finally:
        server.kill()


@pytest.fixture
def redis_server(tmp_path):
    with running_redis(tmp_path) as server:
        yield server
