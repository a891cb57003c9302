import pytest

from tests.support.history import use_the_shop
from tests.support.stored import small_shop  # noqa: F401


@pytest.fixture
def api_key(small_shop):
    """Of a console that has been used."""
    return use_the_shop()
