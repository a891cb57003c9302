from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from skills_app.actions.releases.imports import Imported, import_files, settle_embedder
from skills_app.core.catalogue import MAIN, ON_A_SERVER, RouterSettings
from skills_app.core.finding import BadInput
from skills_app.formats.cases.read import inspect_cases
from skills_app.formats.skills.read import inspect_path
from skills_app.management.base import BAD_INPUT, PROBLEMS_SHOWN, ConsoleCommand, add_column_option
from skills_app.providers.embedders import check_embedder
from skills_app.queries.imports import ImportPlan, labelling_skills, plan_import
from skills_app.queries.people import command_line
from skills_app.wire.files import read_file

_NAMES_SHOWN = 20


class Command(ConsoleCommand):
    help = "Import skills, cases or both. An empty console gets release 1; any other, a change."
    reads_files = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, nargs="?")
        parser.add_argument("--cases", type=Path, metavar="FILE")
        parser.add_argument("--owner", default="", help="The team for new skills that name none.")
        parser.add_argument("--embedder", metavar="NAME|none", help="Sets the router's embedder.")
        parser.add_argument("--dry-run", action="store_true", help="Only show what would happen.")
        add_column_option(parser)

    def handle(self, *args: Any, path: Path | None, cases: Path | None, **options: Any) -> None:
        source = path or cases
        if source is None:
            raise CommandError(
                _("Give a PATH of skills, --cases FILE, or both."), returncode=BAD_INPUT
            )
        if options["embedder"] and not path:
            raise CommandError(_("--embedder needs a PATH of skills."), returncode=BAD_INPUT)
        files = inspect_path(path, self.decoder) if path else None
        if files and options["embedder"]:
            files.router = (files.router or RouterSettings()).replace(embedder=options["embedder"])
        table = None
        # Cases that expect a refused skill would all be refused too, and hide the cause.
        if cases and not (files and files.refused):
            known, named = labelling_skills(files), dict(options["column"])
            table = inspect_cases(
                str(cases), read_file(cases), known, named=named, decoder=self.decoder
            )
        who = {"owner": options["owner"].strip()[:200], "actor": command_line()}
        if options["dry_run"] or any(each and each.refused for each in (files, table)):
            plan = plan_import(files, table, **who)
            self._show(plan)
            if plan.refused:
                raise BadInput(*plan.refused)
            return
        # A server's embedder is checked when it is first used, with that server's settings.
        if options["embedder"] and not options["embedder"].startswith(ON_A_SERVER):
            check_embedder(options["embedder"])
        if files:
            settle_embedder(files)
        title = _("Import of %s") % source.resolve().name
        self._report(import_files(files, table, title=title, show=self._show, **who))

    def _show(self, plan: ImportPlan) -> None:
        self.warn(plan.notes[:PROBLEMS_SHOWN] if plan.refused else plan.notes)
        headings = {
            "new": _("Skills new"),
            "changed": _("Skills changed"),
            "retired": _("Skills retired"),
            "shelved": _("Skills kept as retired"),
            "same": _("Skills the same"),
        }
        for status, count in Counter(step.status for step in plan.skills).items():
            names = [step.skill.name for step in plan.skills if step.status == status]
            listed = ", ".join(names[:_NAMES_SHOWN]) + (", ..." if count > _NAMES_SHOWN else "")
            self.stdout.write(f"{headings[status]}: {count} ({listed})")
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
