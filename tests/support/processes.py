"""Real web processes and workers, on the database of the test that starts them."""

import os
import re
import subprocess
import sys
from urllib.parse import urlsplit

import httpx2
import pytest
from django.conf import settings
from django.db import connection
from django.utils import timezone

from skills_app.models import EvalRun
from skills_app.models.runs import PendingCase
from tests.support.served import MANAGE, environment


class Processes:
    def __init__(self):
        name = connection.settings_dict["NAME"]
        if connection.vendor == "sqlite":
            url = f"sqlite:///{name}"
        else:
            url = urlsplit(os.environ["DATABASE_URL"])._replace(path=name).geturl()
        self.variables, self._started = {"DATABASE_URL": url}, []

    def start(self, *words, **variables):
        process = subprocess.Popen(
            [sys.executable, MANAGE, *map(str, words)],
            env=environment(settings.CONSOLE_HOME, **self.variables | variables),
            stdout=subprocess.PIPE,
            text=True,
        )
        self._started.append(process)
        return process

    def serve(self, **variables):
        process = self.start("serve", "--port", 0, **variables)
        process.url = re.search(r"http://\S+", process.stdout.readline())[0]
        return process

    def workers(self, *names):
        """By name, which each gives to the model server as its key."""
        workers = {name: self.start("worker", MODEL_KEY=name) for name in names}
        for worker in workers.values():
            assert worker.stdout.readline() == "The worker is ready.\n"
        return workers

    def kill_all(self):
        for process in self._started:
            kill(process)


def kill(process):
    process.kill()
    process.wait()
    process.stdout.close()


def call(server, key, method, path, body=None):
    headers = {"Authorization": f"Bearer {key}"}
    url = f"{server.url}/{path}"
    return httpx2.request(method, url, json=body, headers=headers, timeout=120, trust_env=False)


def leases():
    rows = (*EvalRun.objects.all(), *PendingCase.objects.all())
    return {row.lease for row in rows} - {None}


def let_run_out(leases):
    """In place of waiting for half a minute."""
    for table in (EvalRun, PendingCase):
        table.objects.filter(lease__in=leases).update(lease_ends=timezone.now())


@pytest.fixture
def processes(committed_db):
    """Their database is migrated already, so they start sooner than on a new home folder."""
    processes = Processes()
    yield processes
    processes.kill_all()
