"""One file of skills in any dialect, for a runtime that is given a hand-written one."""

import re

from skills_app.core.finding import BadInput
from skills_app.formats.files import Files
from skills_app.formats.skills.read import inspect_skills
from skills_app.wire.release import ReleaseFile

_NUMBER = re.compile(rb"^release: *([1-9][0-9]{0,8})\s*$", re.MULTILINE)
_DIGEST = re.compile(rb'^digest: *"?(sha256:[0-9a-f]{64})', re.MULTILINE)


def read_one_file(content: bytes, name: str) -> ReleaseFile:
    """Its skills, with the number and digest that it still has if it began as a release."""
    found = inspect_skills(Files([name], {name: content}.get), name)
    number, digest = _NUMBER.search(content), _DIGEST.search(content)
    # A release has no skills once the last is retired.
    if faults := [p for p in found.refused if not (digest and p.finding.code == "no_skills")]:
        raise BadInput(*faults)
    return ReleaseFile(
        found.catalogue, int(number[1]) if number else None, digest[1].decode() if digest else None
    )
