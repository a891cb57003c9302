"""Reading one file, up to the size that a file may have."""

from pathlib import Path

from skills_app.core.finding import at, bad_input
from skills_app.wire.limits import MEGABYTE, MOST_BYTES


def read_file(path: Path) -> bytes:
    with at(str(path)):
        try:
            with path.open("rb") as file:
                return checked_size(file.read(MOST_BYTES + 1))
        except OSError as error:
            raise bad_input("file_unreadable", detail=str(error.strerror)) from error


def checked_size(data: bytes) -> bytes:
    if len(data) > MOST_BYTES:
        raise bad_input("file_too_big", most=MOST_BYTES // MEGABYTE)
    return data
