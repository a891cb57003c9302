from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from console.home import set_up_lock
from skills_app.backups.save import save_backup
from skills_app.backups.schema import applied_steps
from skills_app.management.base import BAD_INPUT, ConsoleCommand
from skills_app.management.tables import bring_up_to_date


class Command(ConsoleCommand):
    help = "Copy everything that is stored to one file. The console can keep running."
    # It does not migrate, so that a backup before an upgrade holds the tables as they were.
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with set_up_lock(settings.CONSOLE_HOME):
            if not applied_steps():
                self.stderr.write("This console is new. Check SKILL_CONSOLE_HOME and DATABASE_URL.")
                bring_up_to_date()
        try:
            rows = save_backup(file)
        except OSError as error:
            message = f"{file} cannot be written: {error.strerror}."
            raise CommandError(message, returncode=BAD_INPUT) from error
        self.stdout.write(f"Backed up {rows:,} rows to {file}. The secret key is not in it.")
