from tests.support.cast import admin, owner, reviewer, shop  # noqa: F401
