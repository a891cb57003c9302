"""An admin's sources, and checking them for what engineers have changed."""

import hashlib
import logging
import os
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from skills_app.actions.guards import Refused, audit, lock_catalogue, require_admin
from skills_app.actions.releases.imports import Imported, import_files, settle_embedder
from skills_app.actions.releases.source_news import tell_of_failure, tell_of_source
from skills_app.analysis.import_choices import ImportChoices
from skills_app.core.finding import BadInput, Finding, ProviderError
from skills_app.formats.cases.read import CaseFile
from skills_app.formats.files import Files
from skills_app.formats.skills.found import SkillFiles
from skills_app.formats.skills.read import inspect_import
from skills_app.jobs.places import standing_aside
from skills_app.models import Source, User
from skills_app.models.own_secrets import is_own_secret
from skills_app.queries.catalogue import live_release
from skills_app.queries.imports import ImportPlan
from skills_app.queries.people import command_line

MOST_SOURCES = 200
CHECKED_EVERY = timedelta(days=1)
_MOST_LEFT_OUT = 100
_SETTINGS = ("name", "url", "key_variable", "key_header")
logger = logging.getLogger(__name__)


@transaction.atomic
def save_source(source: Source, *, actor: User) -> Source:
    require_admin(actor)
    lock_catalogue()
    source.full_clean(exclude=("checked", "failure", "left_out"))
    old = Source.objects.filter(pk=source.pk).first()
    if old is None and Source.objects.count() >= MOST_SOURCES:
        raise Refused("too_many", _("A console can have up to %d sources.") % MOST_SOURCES)
    if old and old.url != source.url:
        source.kind, source.checked, source.failure, source.left_out = "", None, None, []
    source.save()
    audit(actor, "save_source", source, before=old and _settings(old), after=_settings(source))
    return source


@transaction.atomic
def delete_source(source: Source, *, actor: User) -> None:
    """Its skills stay as they are. What it last said of them is forgotten."""
    require_admin(actor)
    lock_catalogue()
    if stored := Source.objects.filter(pk=source.pk).first():
        audit(actor, "delete_source", stored, before=_settings(stored))
        stored.delete()


def check_source(source: Source, *, actor: User, only_if_moved: bool = False) -> Imported | None:
    """Read a source, and put what has changed in its one open change.

    Tools that are refused are left out. Raises `ProviderError`, with nothing else changed, if it
    cannot be read. `only_if_moved` gives None for the tools of last time, which someone may have
    turned down.
    """
    require_admin(actor)
    if not source.url:
        raise Refused("no_address", _("This source has no address. Import its files instead."))
    seen = source.seen
    try:
        files = read_source(source)
        if only_if_moved and source.seen == seen:
            _stored(source).update(checked=timezone.now(), failure=None)
            return None
        settle_embedder(files)
        return import_source(source, files, ImportChoices(skip_refused=True), actor=actor)
    except BadInput as error:
        failure = error.problems[0].finding
    except ProviderError as error:
        failure = error.finding
    with transaction.atomic():
        if _stored(source).filter(failure=None).exists():
            tell_of_failure(source, actor)
        _stored(source).update(checked=timezone.now(), failure=failure)
    raise ProviderError(failure)


def check_due_sources() -> None:
    """The daily check. It leaves a first release, which nobody reviews, to a person."""
    fetched = Source.objects.exclude(url="").alias(last=Coalesce("checked", "created"))
    due = fetched.filter(last__lte=timezone.now() - CHECKED_EVERY)
    for source in due if live_release() else ():
        # Marked first, so that a fault of ours in one source is not met again and again.
        _stored(source).update(checked=timezone.now())
        try:
            check_source(source, actor=command_line(), only_if_moved=True)
        except (ProviderError, Refused) as error:
            logger.warning("The source %s could not be checked: %s", source, error)


@sensitive_variables()
def read_source(source: Source) -> SkillFiles:
    """Its tools as they are now. Sets its `kind` and `seen`, and saves nothing."""
    from skills_app.providers.tool_sources import fetch_tools

    key = _key(source)
    header = {source.key_header: key} if source.key_header else {"Authorization": f"Bearer {key}"}
    with standing_aside():
        source.kind, content = fetch_tools(source.url, header if key else {}, source.kind)
    if len(key) >= 8 and key.encode() in content:
        raise ProviderError(Finding.of("source_repeats_key"))
    is_json = content.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] in (b"[", b"{")
    name = f"{source.kind}.{'json' if is_json else 'yaml'}"
    files = inspect_import(Files([name], {name: content}.get), "")
    if any(each.finding.code == "no_skills" for each in files.refused):
        raise ProviderError(Finding.of("source_empty"))
    # A server has no say in teams, or in how assistants choose.
    files.router = files.addressee = None
    files.entries = [(at, e._replace(skill=e.skill.replace(owner=""))) for at, e in files.entries]
    read = repr([[entry.skill.data() for _at, entry in files.entries], files.refused])
    source.seen = hashlib.sha256(read.encode()).hexdigest()
    return files


@transaction.atomic
def import_source(
    source: Source,
    files: SkillFiles,
    choices: ImportChoices,
    cases: CaseFile | None = None,
    *,
    show: Callable[[ImportPlan], None] | None = None,
    actor: User,
) -> Imported:
    """Import what `read_source` gave, and tell the owners."""
    lock_catalogue()
    if not _stored(source).filter(name=source.name).exists():
        raise Refused("moved", _("This source was edited while it was being read. Check it again."))
    done = import_files(
        files,
        cases,
        title=_("Tools from %s") % source,
        owner=source.owner.name if source.owner else "",
        source=source.name,
        choices=choices,
        show=show,
        actor=actor,
    )
    _stored(source).update(
        kind=source.kind,
        seen=source.seen,
        checked=timezone.now(),
        failure=None,
        left_out=[each.data() for each in done.plan.left_out[:_MOST_LEFT_OUT]],
    )
    tell_of_source(source, done, actor)
    return done


def _stored(source: Source) -> QuerySet[Source]:
    """Its row, unless that has been deleted or given another address."""
    return Source.objects.filter(pk=source.pk, url=source.url)


@sensitive_variables()
def _key(source: Source) -> str:
    if not (variable := source.key_variable):
        return ""
    if is_own_secret(variable):
        raise ProviderError(Finding.of("source_own_secret", variable=variable))
    key = os.environ.get(variable, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise ProviderError(Finding.of("source_key_missing", variable=variable))
    return key


def _settings(source: Source) -> dict[str, str | None]:
    held = {name: getattr(source, name) for name in _SETTINGS}
    return held | {"owner": source.owner.name if source.owner else None}
