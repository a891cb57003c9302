"""What `evaluate` and `compare` share: options, routers, progress and output."""

import json
import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import SecretStr
from rich.console import Console
from rich.progress import track

from skills_app.core.case import Case
from skills_app.core.catalogue import ROUTER_BOUNDS, Catalogue, Style
from skills_app.core.decision import Decision
from skills_app.core.finding import BadInput
from skills_app.core.lint.errors import catalogue_errors
from skills_app.core.routing.router import Router
from skills_app.formats.cases.read import read_case_file
from skills_app.formats.skills.read import read_skills
from skills_app.i18n import say
from skills_app.management.base import ConsoleCommand, add_column_option, between
from skills_app.providers.server import OPENAI_URL, ModelServer
from skills_app.routers.routers import routers_for_cases
from skills_app.wire.documents import read_json

T = TypeVar("T")


def _json_object(text: str) -> dict[str, Any]:
    with suppress(BadInput):
        if isinstance(fields := read_json(text), dict):
            return fields
    raise ArgumentTypeError('write a JSON object, such as {"temperature": 0}')


class TestingCommand(ConsoleCommand):
    reads_files = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--cases", type=Path, required=True, metavar="FILE")
        add("--json", action="store_true")
        add("--model", default="", help="A chat model at OPENAI_BASE_URL. Omitted: built-in.")
        add("--style", choices=get_args(Style))
        about = "Added to every chat request."
        add("--request-fields", type=_json_object, default={}, metavar="JSON", help=about)
        add("--embedder", metavar="NAME|none")
        add(
            "--top-k",
            type=between(**ROUTER_BOUNDS["top_k"]),
            metavar="N",
            help="0 shows every skill.",
        )
        add("--concurrency", type=between(1, 256), default=8, metavar="N")
        add("--timeout", type=between(1, 3600), default=60, metavar="SECONDS")
        add("--retries", type=between(0, 10), default=2, metavar="N")
        add_column_option(parser)

    def load(
        self, paths: Sequence[Path], options: dict[str, Any]
    ) -> tuple[list[Router], list[Case]]:
        catalogues = [self._catalogue(path, options) for path in paths]
        skills = [skill for catalogue in catalogues for skill in catalogue.skills]
        cases, notes = read_case_file(
            options["cases"], skills, dict(options["column"]), self.decoder
        )
        self.warn(notes)
        server = ModelServer(
            base_url=os.environ.get("OPENAI_BASE_URL") or OPENAI_URL,
            api_key=SecretStr(os.environ.get("OPENAI_API_KEY", "")),
            timeout=options["timeout"],
            retries=options["retries"],
        )
        return routers_for_cases(*catalogues, server=server), cases

    def _catalogue(self, path: Path, options: dict[str, Any]) -> Catalogue:
        """A release's own settings hold unless an option is given, but never its model."""
        files = read_skills(path, self.decoder)
        self.warn(files.notes)
        given = {key: options[key] for key in ("model", "style", "embedder", "top_k")}
        router = files.catalogue.router.replace(**{k: v for k, v in given.items() if v is not None})
        fields = router.request_fields | options["request_fields"]
        catalogue = files.catalogue.replace(router=router.replace(request_fields=fields))
        if router.model:
            # Warnings only, since not every server enforces these.
            for name, error in catalogue_errors(catalogue, catalogue.by_name):
                self.stderr.write(": ".join(filter(None, (str(path), name, say(error)))))
        return catalogue

    def in_order(self, finishing: Iterable[tuple[int, T]], total: int) -> list[T]:
        console = Console(stderr=True)
        shown = track(
            finishing, "", total, console=console, transient=True, disable=not console.is_terminal
        )
        return [result for _, result in sorted(shown, key=lambda pair: pair[0])]

    def explain_errors(self, decisions: Iterable[Decision]) -> None:
        for sentence in dict.fromkeys(say(each.error) for each in decisions if each.error):
            self.stderr.write(sentence)

    def print_json(self, data: Any) -> None:
        self.stdout.write(json.dumps(data))
