"""The core's codes as translated sentences. Each module here holds a `SENTENCES` table."""

import pkgutil
from functools import cache
from importlib import import_module

from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django_stubs_ext import StrOrPromise

from skills_app.analysis.evaluation.gate import Check
from skills_app.core.finding import Finding, Problem

Sentences = dict[str, StrOrPromise]


@cache
def all_sentences() -> Sentences:
    found: Sentences = {}
    for module in pkgutil.iter_modules(__path__):
        found |= import_module(f"{__name__}.{module.name}").SENTENCES
    return found


def say(finding: Finding) -> str:
    return all_sentences()[finding.code] % finding.args


def say_problem(problem: Problem) -> str:
    """The file, the place and the cause."""
    place = [problem.file] if problem.file else []
    if problem.line:
        place.append(_("line %(number)d") % {"number": problem.line})
    if problem.row:
        place.append(_("row %(number)d") % {"number": problem.row})
    return _about(pgettext("between a file and a place in it", ", ").join(place), problem.finding)


def say_check(check: Check) -> str:
    return _about(check.skill, check.finding)


def _about(subject: str, finding: Finding) -> str:
    if not subject:
        return say(finding)
    return _("%(subject)s: %(sentence)s") % {"subject": subject, "sentence": say(finding)}
