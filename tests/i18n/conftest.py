"""The demo's Chinese shop, which needs no model."""

import pytest
from django.utils import translation

from skills_app.demo.shop import open_shop


@pytest.fixture(autouse=True)
def _english_afterwards():
    """A request leaves its language active in the thread that made it."""
    yield
    translation.deactivate()


@pytest.fixture
def chinese_shop(db, request):
    if "committed_db" in request.fixturenames:
        request.getfixturevalue("committed_db")
    assert open_shop("zh") == []
