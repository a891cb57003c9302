"""The row that an address names, or 404. Whether the person may use it is for the caller to ask."""

from django.shortcuts import get_object_or_404

from skills_app.models import (
    Alert,
    ApiKey,
    AuditEvent,
    Change,
    Endpoint,
    EvalCase,
    EvalRun,
    Owner,
    PermissionLevel,
    Release,
    Report,
    Skill,
    Study,
    Trace,
    User,
    Version,
    Webhook,
)
from skills_app.queries.catalogue import releases
from skills_app.queries.people import people


def alert(pk: int) -> Alert:
    return get_object_or_404(Alert, pk=pk)


def case(pk: int) -> EvalCase:
    return get_object_or_404(EvalCase, pk=pk)


def change(pk: int) -> Change:
    return get_object_or_404(Change, pk=pk)


def endpoint(pk: int) -> Endpoint:
    return get_object_or_404(Endpoint, pk=pk)


def endpoint_named(name: str) -> Endpoint:
    return get_object_or_404(Endpoint, name=name)


def event(pk: int) -> AuditEvent:
    return get_object_or_404(AuditEvent, pk=pk)


def key(pk: int) -> ApiKey:
    return get_object_or_404(ApiKey, pk=pk)


def level(pk: int) -> PermissionLevel:
    return get_object_or_404(PermissionLevel, pk=pk)


def level_named(key: str) -> PermissionLevel:
    return get_object_or_404(PermissionLevel, key=key)


def owner(pk: int) -> Owner:
    return get_object_or_404(Owner, pk=pk)


def person(pk: int) -> User:
    return get_object_or_404(people(), pk=pk)


def release(pk: int) -> Release:
    return get_object_or_404(releases(), pk=pk)


def report(pk: int) -> Report:
    return get_object_or_404(Report, pk=pk)


def run(pk: int) -> EvalRun:
    return get_object_or_404(EvalRun, pk=pk)


def skill(name: str) -> Skill:
    return get_object_or_404(Skill, name=name)


def study(pk: int) -> Study:
    return get_object_or_404(Study, pk=pk)


def trace(pk: int) -> Trace:
    return get_object_or_404(Trace, pk=pk)


def version(pk: int) -> Version:
    return get_object_or_404(Version, pk=pk)


def version_numbered(name: str, number: str) -> Version:
    return get_object_or_404(Version, skill__name=name, number=number)


def webhook(pk: int) -> Webhook:
    return get_object_or_404(Webhook, pk=pk)
