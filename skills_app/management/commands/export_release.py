from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from skills_app.core.catalogue import MAIN
from skills_app.management.base import BAD_INPUT
from skills_app.management.exporting import ExportCommand
from skills_app.queries.catalogue import edition_of, live_release, releases
from skills_app.queries.exports import export_release


class Command(ExportCommand):
    help = "Write out the live release, or release N."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", type=int, nargs="?", metavar="N")
        parser.add_argument("--assistant", default=MAIN, help="Whose file it is. Default: main.")
        super().add_arguments(parser)

    def handle(
        self, *args: Any, number: int | None, format: str, out: Path | None, **options: Any
    ) -> None:
        release = live_release() if number is None else releases().filter(number=number).first()
        if release is None:
            missing = (
                _("Nothing is published yet.")
                if number is None
                else _("There is no release %d.") % number
            )
            raise CommandError(missing, returncode=BAD_INPUT)
        assistant, names = options["assistant"], edition_of(release).catalogues
        if assistant not in names:
            sentence = _("Release %(release)d has no assistant “%(name)s”. It has: %(names)s.")
            facts = {"release": release.number, "name": assistant, "names": ", ".join(names)}
            raise CommandError(sentence % facts, returncode=BAD_INPUT)
        self.deliver(export_release(release, assistant, format), out)
