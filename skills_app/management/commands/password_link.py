from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from skills_app.actions.admin.accounts import make_password_link, reset_second_factor
from skills_app.management.base import BAD_INPUT, ConsoleCommand
from skills_app.queries.people import command_line, people


class Command(ConsoleCommand):
    help = "Print a link with which someone chooses a new password, for when no admin can sign in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        about = "Also switch off their second factor."
        parser.add_argument("--drop-second-factor", action="store_true", help=about)

    def handle(self, *args: Any, username: str, drop_second_factor: bool, **options: Any) -> None:
        person = people().filter(username=username, is_active=True).first()
        if person is None:
            raise CommandError(f"Nobody signs in as {username}.", returncode=BAD_INPUT)
        if drop_second_factor:
            reset_second_factor(person, actor=command_line())
        address = settings.CONSOLE_URL or "http://127.0.0.1:8000"
        self.stdout.write(address + make_password_link(person, actor=command_line()))
