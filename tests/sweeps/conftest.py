import pytest

from tests.support.model_server import ModelServer, choose
from tests.sweeps.filled import Filled
from tests.web.conftest import admin, neighbour, owner, reviewer, shop, support  # noqa: F401


@pytest.fixture
def filled(owner, reviewer, support, admin):
    with ModelServer(lambda request: choose(request, request.tools[0]["name"])) as server:
        yield Filled(owner, reviewer, support, admin, server.url)
