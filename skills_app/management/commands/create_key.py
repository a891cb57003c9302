from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from skills_app.actions.admin.setup import create_key
from skills_app.core.catalogue import MAIN
from skills_app.management.base import BAD_INPUT, ConsoleCommand
from skills_app.models import Scope
from skills_app.models.setup import DEFAULT_SCOPES
from skills_app.queries.people import command_line, people


class Command(ConsoleCommand):
    help = "Make a key for the API, and print it. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        about = f"May be repeated. Default: {', '.join(DEFAULT_SCOPES)}."
        parser.add_argument("--scope", action="append", choices=Scope.values, help=about)
        parser.add_argument("--user", help="The person that a key with the manage scope acts as.")
        parser.add_argument("--assistant", default=MAIN, help="Whose key it is. Default: main.")
        parser.add_argument("--staging", action="store_true", help="It gets the change on staging.")

    def handle(
        self, *args: Any, name: str, scope: list[str] | None, user: str | None, **options: Any
    ) -> None:
        person = people().filter(username=user, is_active=True).first() if user else None
        if user and person is None:
            raise CommandError(f"Nobody signs in as {user}.", returncode=BAD_INPUT)
        marks = {"assistant": options["assistant"], "is_staging": options["staging"]}
        self.stdout.write(
            create_key(name, scope or DEFAULT_SCOPES, user=person, actor=command_line(), **marks)
        )
