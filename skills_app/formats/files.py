"""The files of an import, from a disk, a zip or an upload. Nothing outside them is ever read."""

import io
import os
import posixpath
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from charset_normalizer import from_bytes

from skills_app.core.finding import at, bad_input
from skills_app.formats.limits import MEGABYTE, MOST_BYTES, MOST_FILES, MOST_UNPACKED

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]
_LITTER = re.compile(
    r"(^|/)(\.git|\.venv|__MACOSX|__pycache__|node_modules|\.DS_Store|\._[^/]*)(/|$)"
)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError, OSError)
_UTF8_NAMES = 0x800


@dataclass(frozen=True)
class Files:
    # What is searched for skills, as paths with forward slashes.
    paths: list[str]
    # None for a file that is not there. It may know of more than `paths`.
    read: Callable[[str], bytes | None]
    # The name of the folder that the paths are in.
    folder: str = ""


def decode(data: bytes) -> str:
    """Text in any encoding that editors and Excel write."""
    found = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1, enable_fallback=False).best()
    if found is None or "\0" in (text := str(found)):
        raise bad_input("file_not_text")
    return text.lstrip("\ufeff")


def is_inside(path: str) -> bool:
    """Whether a relative path stays in its folder on every system."""
    parts = re.split(r"[/\\]", path)
    return all(parts) and ".." not in parts and not re.search(r"^[A-Za-z]:|\0", path)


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


def from_disk(path: Path) -> Files:
    if path.is_dir():
        with at(str(path)):
            return Files(sorted(_walk(path)), partial(_read_under, path), path.resolve().name)
    data = read_file(path)
    if is_zip(path.name):
        return from_uploads([(path.name, data)])
    beside = partial(_read_under, path.parent)
    return Files(
        [path.name],
        lambda name: data if name == path.name else beside(name),
        path.resolve().parent.name,
    )


def from_uploads(uploads: Iterable[tuple[str, bytes]]) -> Files:
    held: dict[str, bytes] = {}
    for name, data in uploads:
        with at(name):
            for path, content in _unzip(data) if is_zip(name) else [(name, checked_size(data))]:
                if path in held:
                    raise bad_input("file_twice", path=path)
                held[path] = content
    return Files(sorted(held), held.get)


def open_zip(data: bytes) -> zipfile.ZipFile:
    """Reading stops at each member's declared size, so the declared sizes can be trusted."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(checked_size(data)))
    except (*_ZIP_ERRORS, ValueError) as error:
        raise bad_input("zip_damaged") from error
    members = archive.infolist()
    _check_bulk(len(members), sum(member.file_size for member in members))
    return archive


def zipped(files: dict[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in files.items():
            member = zipfile.ZipInfo(path)
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def is_zip(name: str) -> bool:
    return name.lower().endswith((".zip", ".skill"))


def _unzip(data: bytes) -> Iterator[tuple[str, bytes]]:
    archive = open_zip(data)
    for member in archive.infolist():
        # Windows and macOS write names in the local encoding without saying so.
        is_unmarked = not (member.flag_bits & _UTF8_NAMES or member.filename.isascii())
        name = decode(member.filename.encode("cp437")) if is_unmarked else member.filename
        name = name.replace("\\", "/")
        if name.endswith("/") or _LITTER.search(name):
            continue
        if not is_inside(name) or stat.S_ISLNK(member.external_attr >> 16):
            raise bad_input("file_outside", path=name)
        try:
            yield posixpath.normpath(name), archive.read(member)
        except _ZIP_ERRORS as error:
            raise bad_input("zip_damaged") from error


def _walk(root: Path) -> Iterator[str]:
    count = size = 0
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not _LITTER.search(name)]
        for path in (Path(folder, name) for name in (*names, *folders)):
            relative = path.relative_to(root).as_posix()
            if path.is_symlink() and not path.resolve().is_relative_to(root.resolve()):
                raise bad_input("file_outside", path=relative)
            if path.is_file() and not _LITTER.search(relative):
                count, size = count + 1, size + path.stat().st_size
                _check_bulk(count, size)
                yield relative


def _read_under(root: Path, name: str) -> bytes | None:
    path = root / name
    if not path.resolve().is_relative_to(root.resolve()):
        raise bad_input("file_outside", path=name)
    return read_file(path) if os.path.isfile(path) else None  # noqa: PTH113 (never raises)


def _check_bulk(count: int, size: int) -> None:
    if count > MOST_FILES or size > MOST_UNPACKED:
        raise bad_input("file_unpacks_too_big", files=MOST_FILES, most=MOST_UNPACKED // MEGABYTE)
