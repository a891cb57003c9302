from contextlib import ExitStack

import pytest
import yaml

from skills_app.runtime import Runtime
from tests.runtime.link import Link
from tests.runtime.shop import SHOP, Shop


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user-cache"))
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "SKILL_CONSOLE_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def link(live_server, committed_db):
    with Link(live_server.url) as link:
        yield link
        link.shutdown()


@pytest.fixture
def shop(link):
    return Shop(link)


@pytest.fixture
def connect(shop, tmp_path):
    """Starts an agent. Those of one test share a cache folder, as restarts of one agent do."""
    with ExitStack() as agents:

        def connect(**options):
            usual = {"key": shop.key, "cache": tmp_path / "cache", "refresh_seconds": None}
            return agents.enter_context(Runtime(shop.url, **usual | options))

        yield connect
        shop.link.mend()


@pytest.fixture
def shop_file(tmp_path):
    def write(*more, **router):
        document = yaml.safe_load(SHOP.read_text("utf-8"))
        document["router"] |= router
        document["skills"] += [{"description": "Another skill."} | each for each in more]
        path = tmp_path / "skills.yaml"
        path.write_text(yaml.safe_dump(document, sort_keys=False))
        return path

    return write


@pytest.fixture
def load(tmp_path):
    """An agent with no console."""
    return lambda path=SHOP, **options: Runtime(
        path, cache=tmp_path / "cache", refresh_seconds=None, **options
    )


@pytest.fixture
def runtime(load):
    return load()
