"""The row that an address names, or 404. The caller asks whether the person may use it."""

from django.db.models import Model
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from skills_app.analysis.assistants import Assistant, Edition
from skills_app.models import (
    Alert,
    ApiKey,
    AuditEvent,
    CaseEdit,
    Change,
    Draft,
    Endpoint,
    EvalCase,
    EvalRun,
    Notification,
    Owner,
    PermissionLevel,
    Release,
    Report,
    Skill,
    StoredSecret,
    Study,
    Trace,
    Upload,
    User,
    Version,
    Webhook,
)
from skills_app.queries.catalogue import releases
from skills_app.queries.notifications import notifications_for
from skills_app.queries.people import people, people_with_roles
from skills_app.queries.secrets import stored_secrets


def alert(pk: int) -> Alert:
    return get_object_or_404(Alert, pk=pk)


def assistant(edition: Edition, name: str) -> Assistant:
    if found := edition.assistant(name):
        return found
    raise Http404(_("There is no assistant called “%s”.") % name)


def case(pk: int) -> EvalCase:
    return get_object_or_404(EvalCase, pk=pk)


def case_edit(change: Change, target: EvalCase) -> CaseEdit:
    return get_object_or_404(change.case_edits, target=target)


def change(pk: int) -> Change:
    return get_object_or_404(Change, pk=pk)


def change_or_none(pk: int) -> Change | None:
    return Change.objects.filter(pk=pk).first()


def draft(change: Change, name: str) -> Draft:
    return get_object_or_404(change.drafts, skill__name=name)


def draft_or_none(pk: int) -> Draft | None:
    return Draft.objects.filter(pk=pk).first()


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


def notification(user: User, pk: int) -> Notification:
    return get_object_or_404(notifications_for(user), pk=pk)


def owner(pk: int) -> Owner:
    return get_object_or_404(Owner, pk=pk)


def person(pk: int) -> User:
    return get_object_or_404(people(), pk=pk)


def person_named(username: str) -> User:
    """Only one who is active."""
    return get_object_or_404(people(), username=username, is_active=True)


def person_with_roles(pk: int) -> User:
    return get_object_or_404(people_with_roles(), pk=pk)


def release(pk: int) -> Release:
    return get_object_or_404(releases(), pk=pk)


def release_or_none(pk: int) -> Release | None:
    return releases().filter(pk=pk).first()


def report(pk: int) -> Report:
    return get_object_or_404(Report, pk=pk)


def row_or_none(model: type[Model], column: str, value: object) -> Model | None:
    """The row that a field of a request names, in any table."""
    return model._default_manager.filter(**{column: value}).first()


def run(pk: int) -> EvalRun:
    return get_object_or_404(EvalRun, pk=pk)


def secret(pk: int) -> StoredSecret:
    return get_object_or_404(stored_secrets(), pk=pk)


def skill(name: str) -> Skill:
    return get_object_or_404(Skill, name=name)


def study(pk: int) -> Study:
    return get_object_or_404(Study, pk=pk)


def trace(pk: int) -> Trace:
    return get_object_or_404(Trace, pk=pk)


def upload(author: User, pk: int) -> Upload:
    return get_object_or_404(Upload, pk=pk, author=author)


def version(pk: int) -> Version:
    return get_object_or_404(Version, pk=pk)


def version_numbered(name: str, number: str) -> Version:
    return get_object_or_404(Version, skill__name=name, number=number)


def version_or_none(pk: int) -> Version | None:
    return Version.objects.filter(pk=pk).first()


def webhook(pk: int) -> Webhook:
    return get_object_or_404(Webhook, pk=pk)
