"""Where the Chinese messages are, and their parts."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
CATALOGUE = Path("console/locale/zh_Hans/LC_MESSAGES/django.po")
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[.\d]*[sdf]|</?a\b[^>]*>")


def texts(entry):
    return list(entry.msgstr_plural.values()) or [entry.msgstr]
