"""What the core has to say, as codes with arguments. `skills_app.i18n` words them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self

from skills_app.core.record import Record


class Finding(Record):
    code: str
    args: dict[str, str | int | float] = {}

    @classmethod
    def of(cls, code: str, /, **args: str | int | float) -> Self:
        return cls(code=code, args=args)

    def __str__(self) -> str:
        return " ".join([self.code, *(f"{name}={value!r}" for name, value in self.args.items())])


class Problem(Record):
    """A finding about a place in a file."""

    finding: Finding
    file: str = ""
    line: int | None = None
    row: int | None = None

    def __str__(self) -> str:
        return ":".join(
            str(part) for part in (self.file, self.line or self.row, self.finding) if part
        )


class Place(NamedTuple):
    file: str
    line: int | None = None
    row: int | None = None

    def problem(self, finding: Finding) -> Problem:
        return Problem(finding=finding, **self._asdict())


class BadInput(Exception):
    """Input that cannot be used. Commands exit 2 on it, and pages show it beside the form."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("; ".join(map(str, problems)))
        self.problems = problems


def bad_input(code: str, /, **args: str | int | float) -> BadInput:
    """An error with one problem.

    For code that knows the cause. Whoever knows the place adds it with `at`.
    """
    return BadInput(Problem(finding=Finding(code=code, args=args)))


@contextmanager
def at(file: str = "", *, line: int | None = None, row: int | None = None) -> Iterator[None]:
    """Gives a place to problems raised inside that have none yet."""
    try:
        yield
    except BadInput as error:
        placed = (
            p.replace(file=p.file or file, line=p.line or line, row=p.row or row)
            for p in error.problems
        )
        raise BadInput(*placed) from error


class ProviderError(Exception):
    """A chat model or an embedder could not answer. Never cached, and never scored."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(str(finding))
        self.finding = finding
