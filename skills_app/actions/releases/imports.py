"""Bringing in skills and cases from files, all or nothing."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.changes.cases import require_case_author
from skills_app.actions.changes.changes import require_editor
from skills_app.actions.guards import Refused, audit, lock_catalogue
from skills_app.actions.releases.case_imports import NewCases, hold_case_edits
from skills_app.actions.releases.publish import enact
from skills_app.actions.releases.source_changes import bring_up_to_date, draft_of, remember
from skills_app.analysis.import_choices import ImportChoices
from skills_app.analysis.versioning import FIRST
from skills_app.core.catalogue import (
    DEFAULT_EMBEDDER,
    NO_EMBEDDER,
    RouterSettings,
)
from skills_app.core.finding import BadInput, Finding, Problem, ProviderError
from skills_app.formats.cases.read import CaseFile
from skills_app.formats.skills.found import SkillFiles
from skills_app.models import (
    Change,
    Draft,
    Owner,
    PermissionLevel,
    Release,
    Skill,
    User,
    Version,
    WayAnswer,
)
from skills_app.models.sources import BAD_SOURCE_NAME, SOURCE_NAME
from skills_app.providers.embedders import check_embedder
from skills_app.queries.access import is_admin
from skills_app.queries.catalogue import live_release, skills_by_name, version_ids
from skills_app.queries.imports import ImportPlan, ground_of_plans, plan_import, waiting_change
from skills_app.queries.proposal import Proposal
from skills_app.queries.sources import find_source


class Imported(NamedTuple):
    plan: ImportPlan
    change: Change | None
    # Only a first import makes one.
    release: Release | None
    # It neither opened a change nor altered one.
    is_repeat: bool


class _Prepared(NamedTuple):
    ground: object
    plan: ImportPlan
    is_as_shown: bool
    new_cases: NewCases


def settle_embedder(files: SkillFiles) -> None:
    """Give a first import no embedder if the default one cannot load.

    A release whose embedder cannot load could never be compared with.
    """
    if live_release() or (files.router and "embedder" in files.router.model_fields_set):
        return
    try:
        check_embedder(DEFAULT_EMBEDDER)
    except ProviderError:
        files.router = (files.router or RouterSettings()).replace(embedder=NO_EMBEDDER)
        files.notes.append(Problem(finding=Finding.of("import_offline", name=DEFAULT_EMBEDDER)))


def source_to_import_into(name: str, actor: User) -> str:
    """The name as the console spells it. Empty is the source that unnamed imports share."""
    if name and not re.fullmatch(SOURCE_NAME, name):
        raise Refused("source", str(BAD_SOURCE_NAME))
    source = find_source(name)
    if source and source.url and not is_admin(actor):
        sentence = _("“%s” is read from its address. Only an admin can import files into it.")
        raise Refused("source", sentence % source)
    return source.name if source else name


def import_files(
    files: SkillFiles | None,
    cases: CaseFile | None,
    *,
    title: str,
    owner: str = "",
    source: str = "",
    choices: ImportChoices | None = None,
    previewed: str = "",
    show: Callable[[ImportPlan], None] | None = None,
    add_to: Callable[[Change], None] | None = None,
    actor: User,
) -> Imported:
    """Import skills and cases, unless the plan differs from the digest `previewed`.

    `show` gets the plan before any write, and `add_to` the new change before it can go live.
    """
    require_case_author(actor)

    def prepare() -> _Prepared:
        ground = ground_of_plans()
        plan = plan_import(files, cases, owner=owner, source=source, choices=choices, actor=actor)
        is_as_shown = not previewed or previewed == plan.digest
        return _Prepared(ground, plan, is_as_shown, NewCases(plan, actor))

    with _locked_with(prepare) as (_ground, plan, is_as_shown, new_cases):
        if show:
            show(plan)
        if plan.refused:
            raise BadInput(*plan.refused)
        if not is_as_shown:
            sentence = _("The console changed after this preview was made. Check it again.")
            raise Refused("moved", sentence)
        if files or plan.needs_change:
            require_editor(actor)
        return _carry_out(plan, new_cases, title, add_to, actor)


@contextmanager
def _locked_with(prepare: Callable[[], _Prepared]) -> Iterator[_Prepared]:
    """Planning is slow, so it is done before the lock, and again only if its ground has moved."""
    for tries_left in (2, 1, 0):
        prepared = prepare()
        with transaction.atomic():
            lock_catalogue()
            is_current = prepared.ground == ground_of_plans()
            if is_current or not tries_left:
                yield prepared if is_current else prepare()
                return


def _carry_out(
    plan: ImportPlan,
    new_cases: NewCases,
    title: str,
    add_to: Callable[[Change], None] | None,
    actor: User,
) -> Imported:
    rows = _store_skills(plan, actor)
    new_cases.store()
    if change := plan.open_change:
        is_repeat = not bring_up_to_date(change, plan, rows, actor)
        change = change if change.is_open else None
    else:
        change = waiting_change(plan)
        is_repeat = bool(change) or not plan.needs_change
        if not is_repeat:
            change = _open(plan, rows, title, actor)
            if add_to:
                add_to(change)
    remember(plan, rows, change)
    if plan.new_cases or plan.shelves or not is_repeat:
        counts = {"skills": len(plan.drafts), "cases": len(plan.new_cases), "title": title}
        audit(actor, "import", change or lock_catalogue(), after=counts)
    release = enact(Proposal(change), actor) if change and plan.is_first and plan.drafts else None
    if release and plan.states_way:
        WayAnswer.objects.create()
    return Imported(plan, change, release, is_repeat)


def _store_skills(plan: ImportPlan, actor: User) -> dict[str, Skill]:
    rows, owners = skills_by_name(), {owner.name.lower(): owner for owner in Owner.objects.all()}
    new = [step for step in plan.skills if step.skill.name not in rows]
    for name in (step.skill.owner for step in new):
        if name.lower() not in owners:
            owners[name.lower()] = Owner.objects.create(name=name)
    made = Skill.objects.bulk_create(
        Skill(name=s.name, title=s.title, owner=owners[s.owner.lower()])
        for s in (step.skill for step in new)
    )
    levels = PermissionLevel.objects.in_bulk(field_name="key")
    Version.objects.bulk_create(
        Version(
            skill=row,
            number=step.skill.version or FIRST,
            definition=step.skill.definition,
            digest=step.skill.definition.digest,
            level=levels[step.skill.definition.level],
            author=actor,
        )
        for row, step in zip(made, new, strict=True)
        if step.status == "shelved"
    )
    return rows | {row.name: row for row in made}


def _open(plan: ImportPlan, rows: dict[str, Skill], title: str, actor: User) -> Change:
    change = Change(title=title, author=actor)
    for name, edit in plan.edits.items():
        change.hold_edit(name, edit)
    change.save()
    change.contributors.add(actor)
    live = version_ids(live_release())
    Draft.objects.bulk_create(
        draft_of(step, change, rows[step.skill.name], live) for step in plan.drafts
    )
    hold_case_edits(plan, change)
    return change
