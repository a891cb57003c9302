import pytest

from tests.support.cast import admin, neighbour, owner, reviewer, shop, support  # noqa: F401
from tests.support.model_server import ModelServer, choose
from tests.sweeps.filled import Filled


@pytest.fixture
def filled(owner, reviewer, support, admin):
    with ModelServer(lambda request: choose(request, request.tools[0]["name"])) as server:
        yield Filled(owner, reviewer, support, admin, server.url)
