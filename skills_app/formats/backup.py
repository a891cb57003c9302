"""The backup file: gzipped JSON lines. A header, each table's heading and rows, then an end."""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import IO, Any, NamedTuple

from pydantic import BaseModel, ValidationError

FORMAT = "skill-console-backup"
VERSION = 1
_MOST_HEADER_BYTES = 2**20
# A row is read whole. PostgreSQL holds no larger value.
_MOST_ROW_BYTES = 2**30
_BATCH_BYTES = 2**21
_END = b'{"end":true}\n'


class BadBackup(ValueError):
    """The text goes on from the file's name: "... is damaged"."""


class Header(BaseModel):
    format: str = FORMAT
    version: int = VERSION
    made: datetime
    key_fingerprint: str
    # Each an app and a name.
    migrations: list[tuple[str, str]]


class Heading(BaseModel):
    table: str
    columns: list[str]
    # The highest id ever given out, which may be that of a deleted row.
    last_id: int | None = None


class Batch(NamedTuple):
    heading: Heading
    rows: list[list[Any]]


def write_backup(
    file: IO[bytes], header: Header, tables: Iterable[tuple[Heading, Iterable[list[Any]]]]
) -> int:
    """Writes the header and the tables. Returns the number of rows."""
    count, encode = 0, json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    with gzip.GzipFile(filename="", mode="wb", compresslevel=3, fileobj=file, mtime=0) as packed:
        packed.write(f"{header.model_dump_json()}\n".encode())
        for heading, rows in tables:
            packed.write(f"{heading.model_dump_json()}\n".encode())
            for row in rows:
                packed.write(f"{encode(row)}\n".encode())
                count += 1
        packed.write(_END)
    return count


def is_backup(file: IO[bytes]) -> bool:
    """Whether the file is a backup. Of any version, and whether or not the rest of it is whole."""
    return _first_line(file) is not None


def check_backup(file: IO[bytes]) -> Header:
    """The header of a backup that is whole. Reads to the end, where gzip keeps its checksum."""
    first = _first_line(file)
    if first is None:
        raise BadBackup("is not a backup of Skill Console, or its start is damaged.")
    if first.get("version") != VERSION:
        raise BadBackup("was made by a newer version of Skill Console. Upgrade, then restore it.")
    with _unpacked(file) as lines:
        tail = b""
        while block := lines.read(_BATCH_BYTES):
            tail = (tail + block)[-len(_END) :]
        if tail != _END:
            raise EOFError
        return Header.model_validate(first)


def read_batches(file: IO[bytes]) -> Iterator[Batch]:
    """A backup's rows, in batches. At least one for each table, though it be empty."""
    with _unpacked(file) as lines:
        lines.readline(_MOST_HEADER_BYTES)
        batch, size = None, 0
        while (line := lines.readline(_MOST_ROW_BYTES)) != _END:
            item = json.loads(line)
            if batch and (isinstance(item, dict) or size > _BATCH_BYTES):
                yield batch
                batch, size = Batch(batch.heading, []), 0
            if isinstance(item, dict):
                batch = Batch(Heading.model_validate(item), [])
            elif batch and isinstance(item, list) and len(item) == len(batch.heading.columns):
                batch.rows.append(item)
                size += len(line)
            else:
                raise BadBackup("is damaged: a row does not fit its table.")
        if batch:
            yield batch


def _first_line(file: IO[bytes]) -> dict[str, Any] | None:
    try:
        with _unpacked(file) as lines:
            first = json.loads(lines.readline(_MOST_HEADER_BYTES))
    except BadBackup:
        return None
    return first if isinstance(first, dict) and first.get("format") == FORMAT else None


@contextmanager
def _unpacked(file: IO[bytes]) -> Iterator[gzip.GzipFile]:
    file.seek(0)
    try:
        with gzip.GzipFile(mode="rb", fileobj=file) as lines:
            yield lines
    except EOFError as error:
        raise BadBackup("is cut short. Copy it again, or use another backup.") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise BadBackup("is damaged: its checksum does not match its content.") from error
    except (json.JSONDecodeError, UnicodeError, ValidationError, RecursionError) as error:
        raise BadBackup("is damaged: a line cannot be read.") from error
