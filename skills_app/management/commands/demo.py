from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from skills_app.demo.shop import open_shop
from skills_app.management.base import BAD_INPUT, ConsoleCommand
from skills_app.management.serving import port_number, serve
from skills_app.queries.catalogue import live_release


class Command(ConsoleCommand):
    help = "Serve a sample console on 127.0.0.1, from a data folder of its own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=port_number, default=8000)

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        if settings.CONSOLE_HOME.name != "demo":
            raise CommandError("Start the demo with `skill-console demo`.", returncode=BAD_INPUT)
        settings.DEMO = True
        # Cookies ignore ports, so the demo would otherwise sign people out of a real console.
        settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME = "demo-session", "demo-csrf"
        if live_release() is None:
            self.stderr.write(
                "Setting up the sample shop. The first start downloads a 90 MB model."
            )
            self.warn(open_shop())
        serve("127.0.0.1", port, lambda address: self.stdout.write(f"The demo is at {address}"))
