import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from skills_app.core.finding import at
from skills_app.core.origins.sources import find_sources
from skills_app.core.skill import Definition
from skills_app.management.base import ConsoleCommand
from skills_app.wire.base import read_wire
from skills_app.wire.documents import read_json_lines
from skills_app.wire.files import read_file
from skills_app.wire.traces import CallToExplain


class Command(ConsoleCommand):
    help = "Say where each argument of each call came from, as a line of JSON for each."
    uses_database = False
    reads_files = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="CALLS.jsonl")
        parser.add_argument("--json", action="store_true", help="The output is JSON anyway.")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        calls = []
        with at(str(path)):
            text = self.decoder.text(str(path), read_file(path))
            for number, written in read_json_lines(text):
                with at(line=number):
                    calls.append(read_wire(CallToExplain, written))
        for call in calls:
            definition = Definition(parameters=call.parameters or {})
            sources = find_sources(call.arguments, call.conversation(None), definition)
            found = {"id": call.id, "origins": {name: s.origin for name, s in sources.items()}}
            if made_up := {
                name: list(source.made_up_in(call.arguments[name]))
                for name, source in sources.items()
                if source.holds_made_up
            }:
                found["made_up"] = made_up
            self.stdout.write(json.dumps(found))
