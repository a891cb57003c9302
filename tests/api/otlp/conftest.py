import pytest

from tests.api.otlp.spans import Sender
from tests.support.caller import create_key
from tests.support.desk import Desk


@pytest.fixture
def key(db, tmp_path):
    """To a console whose first release holds the desk's three skills."""
    desk = Desk(tmp_path, None)
    desk.run("import_skills", desk.catalogue())
    return create_key("--scope=send-traces")


@pytest.fixture
def sender(key):
    return Sender(key)
