"""A shop that is routed by a chat model, and a change that breaks a few of its many cases."""

from collections import Counter
from threading import Event, Lock
from time import sleep

import pytest

from skills_app.models import Endpoint, Membership, Owner, User
from tests.jobs.shop import CASES, GREEDY, LIMIT
from tests.support.caller import Caller
from tests.support.desk import Desk
from tests.support.model_server import ModelServer, by_shared_words


class Model:
    """Counts what it is asked. `pause` is called with each request, before the answer."""

    def __init__(self):
        self.pause, self.most_at_once = lambda request: None, 0
        self.answered, self.keys = Counter(), []
        self.go_on, self._at_once, self._lock = Event(), 0, Lock()

    def __call__(self, request):
        with self._lock:
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            self.keys.append(request.headers["authorization"].removeprefix("Bearer "))
        self.pause(request)
        with self._lock:
            self._at_once -= 1
            self.answered[request.text] += 1
        return by_shared_words(request)

    def hang_after(self, requests):
        """Until `go_on` is set. Gives a function that tells whether every place is stuck."""
        self.pause = lambda request: len(self.keys) > requests and self.go_on.wait(120)
        return lambda: len(self.keys) >= requests + LIMIT and self._at_once == LIMIT

    def dawdle_until(self, condition):
        self.pause = lambda request: condition() or sleep(0.5)


@pytest.fixture
def model():
    model = Model()
    with ModelServer(model) as model.server:
        yield model
        model.go_on.set()


@pytest.fixture
def desk(committed_db, tmp_path):
    return Desk(tmp_path, None)


@pytest.fixture
def shop(desk, model, monkeypatch):
    monkeypatch.setenv("MODEL_KEY", "here")
    Endpoint.objects.create(
        name="mock",
        base_url=model.server.url,
        key_variable="MODEL_KEY",
        model="mock",
        concurrency=LIMIT,
    )
    catalogue = desk.catalogue(router={"model": "mock", "endpoint": "mock", "top_k": 0})
    desk.run("import_skills", catalogue, "--cases", desk.cases(CASES), "--owner", "Shop")


def _person(name, role):
    user = User.objects.create(username=name)
    Membership.objects.create(user=user, owner=Owner.objects.get(name="Shop"), role=role)
    return Caller("manage", user=name)


@pytest.fixture
def owner(shop):
    return _person("owner", "editor")


@pytest.fixture
def reviewer(shop):
    return _person("reviewer", "reviewer")


@pytest.fixture
def change(owner):
    return owner.propose("track_parcel", description=GREEDY)


@pytest.fixture
def broker(processes, redis_server):
    processes.variables["CELERY_BROKER_URL"] = redis_server.url
    yield redis_server
    processes.kill_all()
