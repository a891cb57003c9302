"""Template filters, available on every page."""

import json
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django import template
from django.forms import BoundField
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from skills_app.analysis.diff import Segment
from skills_app.analysis.evaluation.result import Rate
from skills_app.analysis.masking import mask
from skills_app.analysis.masking.exchanges import masked_latest
from skills_app.i18n import say, say_check, say_problem
from skills_app.models import Scope
from skills_app.web.context import Labels
from skills_app.web.display.agreement import agreement_note, assistant_labels
from skills_app.web.display.cases import expected_details
from skills_app.web.display.comparison import headline
from skills_app.web.display.reports import complaint
from skills_app.web.display.results import readable
from skills_app.web.display.values import ERRORS, show_value
from skills_app.web.forms.traces import OUTCOMES

register = template.Library()

register.filter("say", say)
register.filter("say_check", say_check)
register.filter("headline", headline)
register.filter("readable", partial(readable, most=1000))
register.filter("mask", mask)
register.filter("masked_latest", masked_latest)
register.filter("say_problem", say_problem)
register.filter("show_value", show_value)
register.filter("skill", Labels.skill)
register.filter("expected", Labels.expected)
register.filter("expected_details", expected_details)
register.filter("complaint", complaint)
register.filter("chosen", Labels.chosen)
register.simple_tag(agreement_note)
register.simple_tag(assistant_labels)

_MARKUP = {"same": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}


@register.filter
def marked(segments: Iterable[Segment]) -> SafeString:
    return format_html_join("", "{}", ((format_html(_MARKUP[k], text),) for k, text in segments))


@register.filter
def percent(rate: Rate) -> str:
    """A decimal is shown where one case is less than a point, so a small move is never hidden."""
    return "–" if rate.share is None else f"{rate.share:.{1 if rate.of > 100 else 0}%}"


@register.filter
def skills(labels: Labels, names: Iterable[str]) -> str:
    return show_value([labels.skill(name) for name in names])


@register.filter
def label(labels: dict[str, str], name: str) -> str:
    return labels.get(name, name)


@register.filter
def pretty(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


@register.filter
def pairs(mapping: dict[str, Any] | None) -> list[tuple[str, Any]]:
    """For users' own keys: in a template, `.items` would find a key that is called "items"."""
    return list((mapping or {}).items())


@register.filter
def outcome_name(outcome: str) -> str:
    return str(OUTCOMES[outcome])


@register.filter
def scope_names(scopes: list[str]) -> str:
    return show_value([label for scope, label in Scope.choices if scope in scopes])


@register.filter
def failure_name(failure: str) -> str:
    return f"{ERRORS[failure]} ({failure})" if failure in ERRORS else failure


@register.filter
def unlabelled(field: BoundField) -> SafeString:
    """A filter's widget alone, with its label for screen readers and as its placeholder."""
    return field.as_widget(attrs={"aria-label": str(field.label), "placeholder": str(field.label)})


@register.filter
def ago(when: datetime) -> str:
    """Not Django's `naturaltime`, whose Chinese is stiff and runs digits into words."""
    minutes = (timezone.now() - when) // timedelta(minutes=1)
    if minutes == 0:
        return _("just now")
    if 0 < minutes < 60:
        return ngettext("%d minute ago", "%d minutes ago", minutes) % minutes
    if 0 < (hours := minutes // 60) < 24:
        return ngettext("%d hour ago", "%d hours ago", hours) % hours
    return date_format(timezone.localtime(when), "Y-m-d H:i")


@register.simple_tag(takes_context=True)
def page_link(context: template.RequestContext, key: str, number: int) -> str:
    """Like `querystring`, for a key that is itself a variable."""
    query = context.request.GET.copy()
    query[key] = str(number)
    return f"?{query.urlencode()}"
