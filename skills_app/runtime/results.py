"""The one shape of what running a skill gives, and the ways that it can fail."""

import re
from dataclasses import dataclass, field
from typing import Any

MISSING = "S1001"
INVALID = "S1002"
DEPENDENCY_FAILED = "S2001"
TIMED_OUT = "S2002"
NOT_FOUND = "S3001"
FORBIDDEN = "S4001"


@dataclass(frozen=True)
class Result:
    """`result` is JSON data, `summary` is for the end user, and `meta["status"]` says how it went.

    A handler returns one to word the summary itself.
    """

    result: Any = None
    summary: str = ""
    meta: dict[str, Any] = field(default_factory=dict)


class Failure(Exception):
    """Raised by a handler. The end user gets the owner's reply for `code`, and never `detail`."""

    def __init__(self, code: str, detail: str = "") -> None:
        if not re.fullmatch(r"[\w.-]{1,64}", code):
            raise ValueError(f"A failure takes a short code such as S3001, not {code!r}.")
        super().__init__(code, detail)
        self.code, self.detail = code, detail


class Misfitting(Failure):
    """The arguments were refused, over `parameter` or, if that is empty, as a whole."""

    def __init__(self, code: str, detail: str, parameter: str) -> None:
        super().__init__(code, detail)
        self.parameter = parameter
