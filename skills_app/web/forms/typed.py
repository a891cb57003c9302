"""What a person typed for a detail, as a value that its schema allows."""

import json
import math
import unicodedata
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext as _

from skills_app.core.finding import BadInput
from skills_app.core.schema import find_misfits
from skills_app.core.skill import Schema
from skills_app.formats.cases.cells import read_date
from skills_app.web.display.values import show_value


def read_typed(text: str, shape: Schema) -> Any:
    """The value that a person typed. A ValueError says, in their words, what is wrong with it."""
    kind = shape.get("type")
    if kind in ("integer", "number"):
        return _number(text, is_whole=kind == "integer")
    if kind == "boolean":
        said = {"yes": True, "no": False, "true": True, "false": False}
        said |= {show_value(True): True, show_value(False): False}
        if text.lower() not in said:
            raise ValueError(_("“%s” is neither yes nor no.") % text[:50])
        return said[text.lower()]
    if shape.get("format") == "date":
        try:
            return str(read_date(text))
        except BadInput as error:
            raise ValueError(_("“%s” is not a date, such as 2026-03-31.") % text[:50]) from error
    return text


def misfit_words(value: Any, spec: Schema, root: Schema) -> str:
    """Why a detail cannot have this value, or ""."""
    shared = {key: root[key] for key in ("$schema", "$defs", "definitions") if key in root}
    misfits = find_misfits(shared | {"properties": {"value": spec}}, {"value": value})
    if not misfits:
        return ""
    keyword, shown = misfits[0].keyword, show_value(value)[:50]
    words = {
        "minimum": _("“%(value)s” is too small. The least allowed is %(rule)s."),
        "maximum": _("“%(value)s” is too large. The most allowed is %(rule)s."),
        "enum": _("“%(value)s” is not one of the allowed values: %(rule)s."),
        "pattern": _("“%(value)s” does not have the shape that this detail must have."),
    }.get(keyword, _("“%(value)s” is not a value that this detail allows."))
    return words % {"value": shown, "rule": show_value(json.loads(misfits[0].rule)[keyword])[:200]}


def _number(text: str, *, is_whole: bool) -> int | float:
    # A Chinese keyboard types full-width digits.
    plain = unicodedata.normalize("NFKC", text).replace("。", ".")
    with suppress(ValueError):
        return int(plain)
    with suppress(ValueError):
        if math.isfinite(number := float(plain)) and (number.is_integer() or not is_whole):
            return int(number) if is_whole else number
    words = _("“%s” is not a whole number.") if is_whole else _("“%s” is not a number.")
    raise ValueError(words % text[:50])
