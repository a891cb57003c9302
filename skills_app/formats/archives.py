"""Zips, unpacked in memory and within limits."""

import io
import posixpath
import stat
import zipfile
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from skills_app.core.finding import bad_input
from skills_app.formats.text import decode
from skills_app.wire.limits import MEGABYTE, MOST_FILES, MOST_UNPACKED

_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)
_UTF8_NAMES = 0x800


class Member(NamedTuple):
    path: str
    # For a link, where it points.
    data: bytes
    is_link: bool


def unzip(data: bytes) -> Iterator[Member]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = archive.infolist()
        check_bulk(len(members), sum(member.file_size for member in members))
        for member, name in zip(members, _names(members), strict=True):
            # Python unpacks the other methods whole, however little is asked for.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise bad_input("zip_method")
            if not name.endswith("/"):
                # Asking for the declared size bounds a member that understates it.
                content = archive.open(member).read(member.file_size + 1)
                is_link = stat.S_ISLNK(member.external_attr >> 16)
                yield Member(posixpath.normpath(name), content, is_link)
    except _ERRORS as error:
        raise bad_input("zip_damaged") from error


def zipped(files: dict[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in files.items():
            member = zipfile.ZipInfo(path)
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, data, method)
    return buffer.getvalue()


def check_bulk(count: int, size: int) -> None:
    if count > MOST_FILES or size > MOST_UNPACKED:
        raise bad_input("file_unpacks_too_big", files=MOST_FILES, most=MOST_UNPACKED // MEGABYTE)


def _names(members: list[zipfile.ZipInfo]) -> Iterator[str]:
    """Windows and macOS write names in the local encoding without saying so."""
    unmarked = [m.filename for m in members if not m.flag_bits & _UTF8_NAMES]
    # Decoded together, since one name is too short to tell its encoding by.
    joined = decode("\n".join(name.replace("\n", " ") for name in unmarked).encode("cp437"))
    decoded = dict(zip(unmarked, joined.split("\n"), strict=False))
    return (decoded.get(m.filename, m.filename).replace("\\", "/") for m in members)
