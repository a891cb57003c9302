"""What every command shares: a home that is ready, and errors without tracebacks."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from console.home import set_up_lock
from skills_app.core.finding import BadInput, ProviderError
from skills_app.sentences import say, say_problem

BAD_INPUT = 2
PROBLEMS_SHOWN = 50


class ConsoleCommand(BaseCommand):
    requires_system_checks = []
    # Commands that only turn one file into another switch this off.
    uses_database = True

    def execute(self, *args: Any, **options: Any) -> Any:
        # Django styles standard error as failure, but here it carries progress too.
        self.stderr.style_func = None
        if self.uses_database:
            _migrate()
        try:
            return super().execute(*args, **options)
        except BadInput as error:
            lines = [say_problem(problem) for problem in error.problems[:PROBLEMS_SHOWN]]
            if more := len(error.problems) - len(lines):
                lines.append(f"... and {more} more.")
            raise CommandError("\n".join(lines), returncode=BAD_INPUT) from error
        except ProviderError as error:
            raise CommandError(say(error.finding), returncode=BAD_INPUT) from error


def _migrate() -> None:
    with set_up_lock(settings.CONSOLE_HOME):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
