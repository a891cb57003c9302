from argparse import ArgumentParser, BooleanOptionalAction
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.releases.imports import (
    Imported,
    import_files,
    settle_embedder,
    source_to_import_into,
)
from skills_app.actions.releases.sources import import_source, read_source, save_source
from skills_app.analysis.import_choices import EVERY, ImportChoices
from skills_app.core.catalogue import MAIN, ON_A_SERVER, RouterSettings
from skills_app.core.finding import BadInput
from skills_app.formats.cases.read import CaseFile, inspect_cases
from skills_app.formats.skills.found import SkillFiles
from skills_app.formats.skills.read import inspect_with_cases
from skills_app.management.base import BAD_INPUT, PROBLEMS_SHOWN, ConsoleCommand, add_column_option
from skills_app.models import Owner, Source
from skills_app.providers.embedders import check_embedder
from skills_app.queries.imports import ImportPlan, labelling_skills, plan_import
from skills_app.queries.people import command_line
from skills_app.queries.skill_imports import SkillStep
from skills_app.queries.sources import find_source, source_at
from skills_app.wire.files import read_file

_NAMES_SHOWN = 20


class Command(ConsoleCommand):
    help = "Import skills, cases or both. An empty console gets release 1; any other, a change."
    reads_files = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        about = "A URL is an MCP server or an OpenAPI document."
        add("place", nargs="?", default="", metavar="PATH|URL", help=about)
        add("--cases", type=Path, metavar="FILE", help="Omitted: a folder's own, if it has any.")
        add("--source", default="", metavar="NAME", help="Imports that name no source share one.")
        add("--key-variable", metavar="NAME", help="The variable that holds a URL's key.")
        add("--owner", default="", help="The team for new skills that name none.")
        add("--embedder", metavar="NAME|none", help="Sets the router's embedder.")
        add("--dry-run", action="store_true", help="Only show what would happen.")
        add("--skip-refused", action="store_true", help="Leave out what is refused, and go on.")
        about = "Skills that have gone from the source. Default: only those of a named source."
        add("--retire", action=BooleanOptionalAction, help=about)
        add("--no-renames", action="store_true", help="Take no tool for a renamed one.")
        add("--overwrite", action="store_true", help="The source's words replace the owners'.")
        add_column_option(parser)

    def handle(self, *args: Any, place: str, cases: Path | None, **options: Any) -> None:
        if not (place or cases):
            raise CommandError(
                _("Give a PATH of skills, --cases FILE, or both."), returncode=BAD_INPUT
            )
        if options["embedder"] and not place:
            raise CommandError(_("--embedder needs a PATH of skills."), returncode=BAD_INPUT)
        actor, owner = command_line(), options["owner"].strip()[:200]
        name, source = source_to_import_into(options["source"], actor), None
        files: SkillFiles | None = None
        table = None
        if place.lower().startswith(("http://", "https://")):
            source = _source(place, name, options["key_variable"])
            name, files = source.name, read_source(source)
        elif place:
            files, table = inspect_with_cases(Path(place), self.decoder)
        if files and options["embedder"]:
            files.router = (files.router or RouterSettings()).replace(embedder=options["embedder"])
        choices, rows = _choices(options), None
        # Cases that expect a refused skill would all be refused too, and hide the cause.
        if (cases or table) and (choices.skip_refused or not (files and files.refused)):
            rows = self._cases((str(cases), read_file(cases)) if cases else table, files, options)
        terms: dict[str, Any] = {"owner": owner, "source": name, "choices": choices, "actor": actor}
        if options["dry_run"] or any(each and each.refused for each in (files, rows)):
            plan = plan_import(files, rows, **terms)
            if options["dry_run"] or plan.refused:
                self._show(plan)
                if plan.refused:
                    raise BadInput(*plan.refused)
                return
        # A server's embedder is checked when it is first used, with that server's settings.
        if options["embedder"] and not options["embedder"].startswith(ON_A_SERVER):
            check_embedder(options["embedder"])
        if files:
            settle_embedder(files)
        if files and source and name:
            with transaction.atomic():
                _keep(source, owner)
                done = import_source(source, files, choices, rows, show=self._show, actor=actor)
        else:
            called = source.url if source else Path(place or cases or "").resolve().name
            title = _("Tools from %s") % name if name else _("Import of %s") % called
            done = import_files(files, rows, title=title, show=self._show, **terms)
        self._report(done)

    def _cases(self, table: Any, files: SkillFiles | None, options: dict[str, Any]) -> CaseFile:
        known, named = labelling_skills(files), dict(options["column"])
        return inspect_cases(table[0], table[1], known, named=named, decoder=self.decoder)

    def _show(self, plan: ImportPlan) -> None:
        self.warn(plan.notes[:PROBLEMS_SHOWN] if plan.refused else plan.notes)
        self.warn(plan.left_out)
        headings = {
            "new": _("Skills new"),
            "changed": _("Skills changed"),
            "renamed": _("Skills renamed"),
            "retired": _("Skills retired"),
            "gone": _("Gone from the source, and left live unless you give --retire"),
            "shelved": _("Skills kept as retired"),
            "same": _("Skills the same"),
        }
        steps = plan.listed
        for status, count in Counter(step.status for step in steps).items():
            names = [_named(step) for step in steps if step.status == status]
            listed = ", ".join(names[:_NAMES_SHOWN]) + (", ..." if count > _NAMES_SHOWN else "")
            self.stdout.write(f"{headings[status]}: {count} ({listed})")
        if kept := [step.skill.name for step in steps if step.offered]:
            sentence = _(
                "Changed here and in the source. Ours stays, unless you give --overwrite: %s"
            )
            self.stdout.write(sentence % ", ".join(kept))
        if plan.left_out:
            self.stdout.write(_("Refused and left out: %d") % len(plan.left_out))
        for name, edit in plan.edits.items():
            moved = [*edit.router.values, *["way"] * bool(edit.way), *["skills"] * bool(edit.gains)]
            sentence = _("Routing settings changed: %s") % ", ".join(moved)
            self.stdout.write(sentence if name == MAIN else f"{sentence} ({name})")
        counts = {
            "new": len(plan.new_cases),
            "changed": len(plan.changed_cases),
            "same": plan.same_cases,
        }
        if any(counts.values()):
            self.stdout.write(
                _("Cases new: %(new)d, changed: %(changed)d, same: %(same)d") % counts
            )
        if plan.refused:
            self.stdout.write(_("Refused: %d. Nothing is imported.") % len(plan.refused))
        if plan.can_go_on:
            self.stdout.write(_("To import the rest without what is refused, give --skip-refused."))

    def _report(self, done: Imported) -> None:
        if done.release:
            self.stdout.write(_("Published release %d.") % done.release.number)
        elif done.change:
            change = {"number": done.change.pk, "page": done.change.get_absolute_url()}
            self.stdout.write(_("Change %(number)d waits for review: %(page)s") % change)
        elif done.plan.new_cases or done.plan.shelves:
            self.stdout.write(_("Imported."))
        else:
            self.stdout.write(_("Nothing changed."))


def _choices(options: dict[str, Any]) -> ImportChoices:
    return ImportChoices(
        skip_refused=options["skip_refused"],
        retire={} if options["retire"] is None else {EVERY: options["retire"]},
        rename={EVERY: not options["no_renames"]},
        overwrite={EVERY: options["overwrite"]},
    )


def _source(url: str, name: str, key_variable: str | None) -> Source:
    """The one of this name or else at this address, as it would be saved."""
    source = (find_source(name) if name else source_at(url)) or Source(name=name)
    if source.url != url:
        # Its key was meant for the address that it had.
        source.url, source.kind, source.key_variable = url, "", ""
    source.key_variable = source.key_variable if key_variable is None else key_variable
    try:
        source.clean_fields(exclude=("name", "checked", "failure", "left_out"))
    except ValidationError as error:
        raise CommandError(" ".join(error.messages), returncode=BAD_INPUT) from error
    return source


def _keep(source: Source, owner: str) -> None:
    """From now on it is checked daily."""
    if owner:
        source.owner = Owner.objects.filter(name__iexact=owner).first()
        source.owner = source.owner or Owner.objects.create(name=owner)
    save_source(source, actor=command_line())


def _named(step: SkillStep) -> str:
    was = f"{step.live.name} -> " if step.live and step.status == "renamed" else ""
    return was + step.skill.name
