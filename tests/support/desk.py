"""An engineer's desk: skill files, a table of cases, a model server and the two commands."""

import csv
import json
from copy import deepcopy
from io import StringIO
from itertools import count

from django.core.management import call_command

from tests.support.model_server import ModelServer

ORDER = {"type": "string", "pattern": "^[A-Z]-[0-9]{4}$"}
SKILLS = {
    "track_parcel": {
        "description": "Tells where a parcel is and when its delivery arrives.",
        "parameters": {"type": "object", "properties": {"order": ORDER}, "required": ["order"]},
        "examples": [{"user": "Has parcel Z-9999 shipped?", "params": {"order": "Z-9999"}}],
    },
    "refund_order": {
        "description": "Gives a refund, with the money back on the card.",
        "parameters": {
            "type": "object",
            "properties": {"order": ORDER, "reason": {"type": "string"}},
            "required": ["order"],
        },
    },
    "opening_hours": {"description": "Lists the opening hours of each store."},
}
WHERE = ("Where is parcel A-1042?", "track_parcel")


def skills(**edits):
    """The three skills, with fields replaced or skills added by name."""
    merged = {name: SKILLS.get(name, {}) | edits.get(name, {}) for name in SKILLS | edits}
    return deepcopy([{"name": name, **fields} for name, fields in merged.items()])


class Desk:
    def __init__(self, folder, server):
        self.folder, self.server, self._numbers = folder, server, count()
        self.exit_code, self.stderr = 0, ""

    def catalogue(self, entries=None, /, router=None, way="route", **edits):
        path = self.folder / f"skills-{next(self._numbers)}.json"
        settings = {"embedder": "none"} | (router or {})
        path.write_text(
            json.dumps(
                {
                    "assistant": {"way": way},
                    "router": settings,
                    "skills": entries or skills(**edits),
                }
            )
        )
        return path

    def cases(self, rows):
        """Each row is a message and its skill, and then perhaps a mapping of other columns."""
        table = [{"message": m, "expected_skill": s} | dict(*rest) for m, s, *rest in rows]
        path = self.folder / "cases.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, dict.fromkeys(key for row in table for key in row))
            writer.writeheader()
            writer.writerows(table)
        return path

    def run(self, *words):
        out, err, self.exit_code = StringIO(), StringIO(), 0
        try:
            call_command(*map(str, words), stdout=out, stderr=err)
        except SystemExit as stop:
            self.exit_code = stop.code
        self.stderr = err.getvalue()
        return out.getvalue()

    def evaluate(self, *options, cases=(WHERE,), catalogue=None, model="mock"):
        return self._json("evaluate", [catalogue or self.catalogue()], cases, model, options)

    def decide(self, *options, case=WHERE, **rest):
        [result] = self.evaluate(*options, cases=[case], **rest)["results"]
        return result

    def compare(self, a, b, cases, *options, model="mock"):
        return self._json("compare", [a, b], cases, model, options)

    def _json(self, command, paths, cases, model, options):
        words = [*paths, "--cases", self.cases(cases), "--json", "--model", model, *options]
        return json.loads(self.run(command, *words))


def open_desk(committed_db, tmp_path, monkeypatch, settings):
    """A fixture, for a test module to register with `pytest.fixture`."""
    settings.CONSOLE_HOME = tmp_path / "home"
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "sk-for-tests")
        yield Desk(tmp_path, server)
