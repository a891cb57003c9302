"""The files of an import, from a disk, a zip or an upload. Nothing outside them is ever read."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from skills_app.core.finding import at, bad_input
from skills_app.formats.archives import check_bulk, unzip
from skills_app.formats.gitignore import Ignored
from skills_app.formats.text import GUESSING, Decoder, decode
from skills_app.wire.files import checked_size, read_file
from skills_app.wire.limits import DEEPEST

_LITTER = re.compile(
    r"(^|/)(\.git|\.venv|__MACOSX|__pycache__|node_modules|\.DS_Store|\._[^/]*|~\$[^/]*"
    r"|Thumbs\.db|desktop\.ini)(/|$)"
)


@dataclass(frozen=True)
class Files:
    # What is searched for skills, as paths with forward slashes.
    paths: list[str]
    # None for a file that is not there. It may know of more than `paths`.
    read: Callable[[str], bytes | None]
    # The name of the folder that the paths are in.
    folder: str = ""
    decoder: Decoder = GUESSING

    def decoded_by(self, decoder: Decoder) -> "Files":
        return replace(self, decoder=decoder)


def is_inside(path: str) -> bool:
    """Whether a relative path stays in its folder on every system."""
    parts = re.split(r"[/\\]", path)
    return all(parts) and ".." not in parts and not re.search(r"^[A-Za-z]:|\0", path)


def is_litter(path: str) -> bool:
    """What editors, tools and operating systems leave in a folder."""
    return _LITTER.search(path) is not None


def from_disk(path: Path) -> Files:
    if path.is_dir():
        with at(str(path)):
            return Files(sorted(_walk(path)), partial(_read_under, path), path.resolve().name)
    data = read_file(path)
    if is_zip(path.name):
        return replace(from_uploads([(path.name, data)]), folder=path.stem)
    beside = partial(_read_under, path.parent)
    return Files(
        [path.name],
        lambda name: data if name == path.name else beside(name),
        path.resolve().parent.name,
    )


def from_uploads(uploads: Iterable[tuple[str, bytes]]) -> Files:
    held: dict[str, bytes] = {}
    size = 0
    for name, data in uploads:
        with at(name):
            checked_size(data)
            for path, content in _unpacked(data) if is_zip(name) else [(name, data)]:
                if path in held:
                    raise bad_input("file_twice", path=path)
                if not is_litter(path):
                    held[path], size = content, size + len(content)
                    check_bulk(len(held), size)
    return Files(sorted(held), held.get)


def is_zip(name: str) -> bool:
    return name.lower().endswith((".zip", ".skill"))


def _unpacked(data: bytes) -> Iterator[tuple[str, bytes]]:
    for path, content, is_link in unzip(data):
        if not is_inside(path):
            raise bad_input("file_outside", path=path)
        if path.count("/") > DEEPEST:
            raise bad_input("too_deep", most=DEEPEST)
        if not is_link:
            yield path, content
        # What a link points at within the zip is read where it stands.
        elif not is_litter(path) and not is_inside(_target(path, content)):
            raise bad_input("file_outside", path=path)


def _target(link: str, content: bytes) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(link), decode(content)))


def _walk(root: Path) -> Iterator[str]:
    count = size = 0
    ignored = Ignored(partial(_read_under, root))
    for folder, folders, names in os.walk(root, onerror=_refuse_folder):
        folders[:] = [name for name in folders if not is_litter(name)]
        for path in (Path(folder, name) for name in (*names, *folders) if not is_litter(name)):
            relative = path.relative_to(root).as_posix()
            # Named and never opened, since it may be huge, or link to somewhere else.
            if cause := ignored.cause(relative + "/" * (path.is_dir() and not path.is_symlink())):
                folders[:] = [name for name in folders if name != path.name]
                yield cause
                continue
            if path.is_symlink() and not _is_under(root, path):
                raise bad_input("file_outside", path=relative)
            if path.is_file():
                count, size = count + 1, size + path.stat().st_size
                check_bulk(count, size)
                yield relative


def _refuse_folder(error: OSError) -> None:
    with at(str(error.filename)):
        raise bad_input("file_unreadable", detail=str(error.strerror)) from error


def _read_under(root: Path, name: str) -> bytes | None:
    path = root / name
    if not _is_under(root, path):
        raise bad_input("file_outside", path=name)
    return read_file(path) if os.path.isfile(path) else None  # noqa: PTH113 (never raises)


def _is_under(root: Path, path: Path) -> bool:
    """`Path.resolve` would raise on a link that leads back to itself."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root))
