from tests.support.stored import small_shop  # noqa: F401
