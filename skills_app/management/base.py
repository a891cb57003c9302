"""What every command shares: a home that is ready, and errors without tracebacks."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured, PermissionDenied
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection
from rich.console import Console
from rich.table import Table
from rich.text import Text

from console.home import set_up_lock
from skills_app.actions.guards import Refused
from skills_app.core.finding import BadInput, Finding, Place, Problem, ProviderError
from skills_app.formats.cases.read import HEADERS
from skills_app.formats.text import Decoder, Reading, known_encoding
from skills_app.i18n import say, say_problem
from skills_app.management.tables import bring_up_to_date

BAD_INPUT = 2
PROBLEMS_SHOWN = 50


class ConsoleCommand(BaseCommand):
    requires_system_checks = []
    # Commands that only turn one file into another switch this off.
    uses_database = True
    # Commands that read people's files switch this on, and read them with `decoder`.
    reads_files = False

    def create_parser(self, *args: Any, **options: Any) -> CommandParser:
        parser = super().create_parser(*args, **options)
        if self.reads_files:
            about = "For files that are not Unicode, such as gbk or windows-1250. Omitted: a guess."
            parser.add_argument("--encoding", default="", metavar="NAME", help=about)
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        # Django styles standard error as failure, but here it carries progress too.
        self.stderr.style_func = None
        if self.uses_database:
            _migrate()
        try:
            self.decoder = Decoder(known_encoding(options.get("encoding", "")), self._show_reading)
            return super().execute(*args, **options)
        except BadInput as error:
            lines = [say_problem(problem) for problem in error.problems[:PROBLEMS_SHOWN]]
            if more := len(error.problems) - len(lines):
                lines.append(f"... and {more} more.")
            raise CommandError("\n".join(lines), returncode=BAD_INPUT) from error
        except (Refused, PermissionDenied) as error:
            raise CommandError(str(error), returncode=BAD_INPUT) from error
        except ProviderError as error:
            raise CommandError(say(error.finding), returncode=BAD_INPUT) from error

    def warn(self, notes: Iterable[Problem]) -> None:
        for note in notes:
            self.stderr.write(say_problem(note))

    def _show_reading(self, reading: Reading) -> None:
        if reading.sample:
            said = Finding.of("encoding_assumed", encoding=reading.encoding, sample=reading.sample)
            self.warn([Place(reading.file, reading.line).problem(said)])

    def print_table(self, headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        if not rows:
            return
        table = Table(*headers, box=None)
        for row in rows:
            # Text, not markup, and without the control characters that a terminal would obey.
            table.add_row(
                *(Text("".join(c if c.isprintable() else " " for c in cell)) for cell in row)
            )
        console = Console(width=None if self.stdout.isatty() else 160)
        with console.capture() as captured:
            console.print(table)
        self.stdout.write(captured.get())


def add_column_option(parser: ArgumentParser) -> None:
    def column(text: str) -> tuple[str, str]:
        field, _, header = text.partition("=")
        if field not in HEADERS or not header:
            raise ArgumentTypeError(f"write FIELD=HEADER, with one of: {', '.join(HEADERS)}")
        return field, header

    about = "Names a column of the cases whose header is not recognised."
    parser.add_argument(
        "--column", type=column, action="append", default=[], metavar="FIELD=HEADER", help=about
    )


def between(min_value: int, max_value: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or not min_value <= int(text) <= max_value:
            raise ArgumentTypeError(f"{text} is not a whole number from {min_value} to {max_value}")
        return int(text)

    return number


def _migrate() -> None:
    with set_up_lock(settings.CONSOLE_HOME):
        _connect()
        bring_up_to_date()


def _connect() -> None:
    try:
        connection.ensure_connection()
    except (DatabaseError, ImproperlyConfigured) as error:
        place = "at DATABASE_URL" if os.environ.get("DATABASE_URL") else "in the home folder"
        cause = " ".join(str(error).split())
        raise CommandError(
            f"Cannot open the database {place}: {cause}", returncode=BAD_INPUT
        ) from error
