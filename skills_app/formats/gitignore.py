"""What a folder's .gitignore files exclude."""

import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern


class Ignored:
    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self._read = read
        self._specs: dict[tuple[str, bool], GitIgnoreSpec] = {}
        self._folders: dict[str, str] = {"": ""}

    def cause(self, path: str) -> str:
        """The excluded folder that it is in, or itself, or "". A folder's path ends in a slash."""
        parent = posixpath.dirname(path.rstrip("/"))
        if parent not in self._folders:
            self._folders[parent] = self.cause(f"{parent}/")
        return self._folders[parent] or (path if self._matches(path, parent) else "")

    def _matches(self, path: str, folder: str) -> bool:
        """The nearest file that has a word on it decides."""
        is_folder = path.endswith("/")
        if (folder, is_folder) not in self._specs:
            data = self._read(posixpath.join(folder, ".gitignore")) or b""
            self._specs[folder, is_folder] = GitIgnoreSpec(list(_patterns(data, is_folder)))
        inner = path.removeprefix(f"{folder}/").rstrip("/")
        if (verdict := self._specs[folder, is_folder].check_file(inner).include) is not None:
            return verdict
        return bool(folder) and self._matches(path, posixpath.dirname(folder))


def _patterns(data: bytes, for_folders: bool) -> Iterator[GitIgnoreSpecPattern]:
    """pathspec judges only files, so a folder is put to it as one, under the lines that apply."""
    for line in data.decode("utf-8-sig", errors="replace").splitlines():
        is_for_folders = line.rstrip().endswith("/")
        if for_folders or not is_for_folders:
            # Git passes over a line that it cannot read, too.
            with suppress(ValueError, re.error):
                pattern = line.rstrip()[:-1] if is_for_folders else line
                yield GitIgnoreSpecPattern(pattern)
