"""A shop that is routed by a chat model, and a change that breaks a few of its many cases."""

from collections import Counter
from threading import Event, Lock
from time import sleep

import pytest

from skills_app.models import Endpoint, EvalRun, Membership, Owner, User
from tests.support.caller import Caller
from tests.support.desk import WHERE, Desk
from tests.support.model_server import ModelServer, by_shared_words
from tests.support.processes import Processes
from tests.support.waiting import wait_until

LIMIT = 4
STOLEN = [(f"Any store hours news on delivery {n}?", "opening_hours") for n in range(5)]
CASES = [
    *((f"I want a refund, the money for item {n}", "refund_order") for n in range(94)),
    WHERE,
    *STOLEN,
]
GREEDY = "Tells where a parcel is, with news on its delivery and the store."
# Two arms for each case, and two more tries in each arm for one that flips.
REQUESTS = 2 * len(CASES) + 4 * len(STOLEN)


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
def processes(committed_db):
    processes = Processes()
    yield processes
    processes.kill_all()


@pytest.fixture
def broker(processes, redis_server):
    processes.variables["CELERY_BROKER_URL"] = redis_server.url
    yield redis_server
    processes.kill_all()


def assert_whole_run():
    """Waits for the newest run, which must have the result that an undisturbed one has."""
    wait_until(lambda: not EvalRun.objects.first().is_under_way)
    run = EvalRun.objects.first()
    assert (run.state, run.failure) == ("finished", None)
    assert (run.summary.cases, run.summary.errors) == (len(CASES), 0)
    broken = run.results.filter(movement="broken")
    assert {row.result.case.message for row in broken} == {message for message, _ in STOLEN}
    assert not run.pending.exists()
    return run
