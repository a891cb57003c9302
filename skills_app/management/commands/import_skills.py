from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from skills_app.actions.imports import import_files, settle_embedder
from skills_app.core.finding import BadInput
from skills_app.formats.cases.read import inspect_cases
from skills_app.formats.files import read_file
from skills_app.formats.skills.read import read_skills
from skills_app.management.base import BAD_INPUT, ConsoleCommand, add_column_option
from skills_app.queries.catalogue import live_catalogue
from skills_app.queries.imports import ImportPlan, labelling_skills, plan_import
from skills_app.queries.people import command_line

_NAMES_SHOWN = 20


class Command(ConsoleCommand):
    help = "Import skills, cases or both. An empty console gets release 1; any other, a change."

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
                "Give a PATH of skills, --cases FILE, or both.", returncode=BAD_INPUT
            )
        files = read_skills(path) if path else None
        if files and options["embedder"]:
            files.router = (files.router or live_catalogue().router).replace(
                embedder=options["embedder"]
            )
        known, named = labelling_skills(files), dict(options["column"])
        table = inspect_cases(str(cases), read_file(cases), known, named=named) if cases else None
        if table and table.refused:
            raise BadInput(*table.refused)
        if files and not options["dry_run"]:
            settle_embedder(files)
        who = {"owner": options["owner"].strip()[:200], "actor": command_line()}
        plan = plan_import(files, table, **who)
        if plan.refused:
            raise BadInput(*plan.refused)
        self._show(plan)
        if options["dry_run"]:
            return
        done = import_files(files, table, title=f"Import of {source.resolve().name}", **who)
        if done.release:
            self.stdout.write(f"Published release {done.release.number}.")
        elif done.change:
            self.stdout.write(
                f"Change {done.change.pk} waits for review: {done.change.get_absolute_url()}"
            )
        elif not done.plan.new_cases:
            self.stdout.write("Nothing changed.")

    def _show(self, plan: ImportPlan) -> None:
        self.warn(plan.notes)
        for status, count in Counter(step.status for step in plan.skills).items():
            names = [step.skill.name for step in plan.skills if step.status == status]
            listed = ", ".join(names[:_NAMES_SHOWN]) + (", ..." if count > _NAMES_SHOWN else "")
            self.stdout.write(f"Skills {status}: {count} ({listed})")
        if plan.router:
            self.stdout.write(f"Routing settings changed: {', '.join(plan.router)}")
        counts = len(plan.new_cases), len(plan.changed_cases), plan.same_cases
        if any(counts):
            self.stdout.write("Cases new: {}, changed: {}, same: {}".format(*counts))
