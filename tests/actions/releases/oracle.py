"""The rules for publishing, said again from what people saw and did, with none of the console.

The first rule: the review page showed each approver every difference between the bytes that are
live and the bytes that are published, and no other.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import yaml
from bs4 import BeautifulSoup

LEVEL_NAMES = {"read": "Reads only", "write": "Changes data", "sensitive": "Sensitive"}
ROUTER = "Routing settings"


class Served(NamedTuple):
    """A release's bytes, read as an assistant reads them."""

    skills: dict
    router: dict

    @classmethod
    def of(cls, stored):
        release = yaml.safe_load(bytes(stored))
        return cls({each["name"]: each for each in release["skills"]}, release["router"])

    @property
    def wording(self):
        """What an editor sets, by skill."""
        return {n: (s["description"], s["permission"]["level"]) for n, s in self.skills.items()}

    @property
    def tested(self):
        """What a comparison depends on."""
        confirms = {name: skill["permission"]["confirm"] for name, skill in self.skills.items()}
        return self.wording, confirms, self.router["embedder_endpoint"]

    @property
    def in_words(self):
        """By the place and the label under which a page would show it."""
        found = {
            (ROUTER, "Embedder"): self.router["embedder"],
            (ROUTER, "Embedder's server"): self.router["embedder_endpoint"],
        }
        for name, skill in self.skills.items():
            rules = skill["permission"]
            facts = {
                "What it does": skill["description"],
                "Title": skill["title"],
                "Team": skill["owner"],
                "Permission level": LEVEL_NAMES[rules["level"]],
                "The customer must confirm": "yes" if rules["confirm"] else "no",
                "The model may guess details": "yes" if rules["allow_guesses"] else "no",
                "Approvals needed": str(rules["approvals"]),
                "How risky it is": str(rules["rank"]),
            }
            found |= {(name, label): text for label, text in facts.items()}
        return found

    def differences(self, new):
        old, new = self.in_words, new.in_words
        return {key: (old[key], new[key]) for key in old if old[key] != new[key]}


class Page(NamedTuple):
    """A review page, as it was read."""

    differences: dict
    heading: str
    text: str
    digest: str
    run: int | None

    @classmethod
    def of(cls, html, names):
        """`names` has each skill's name by its title."""
        page, found = BeautifulSoup(html, "html.parser").main, {}
        for card in page.select("section.card:has(dl.facts)"):
            if link := card.select_one("h2 a"):
                places = [link["href"].rpartition("/")[2]]
            elif listed := card.select_one("p.muted"):
                places = [names[title] for title in listed.text.partition(": ")[2].split(", ")]
            else:
                places = [card.h2.text]
            for label in card.select("dt"):
                if marked := label.find_next_sibling("dd").select_one("div.text"):
                    sides = (_without(marked, "ins"), _without(marked, "del"))
                    found |= {(place, label.text): sides for place in places}
        heading = page.h1.contents[0].strip() + "".join(p.text for p in page.select("p.body.text"))
        digest, run = (page.select_one(f"[name={n}]")["value"] for n in ("digest", "run_id"))
        return cls(found, heading, page.text, digest, int(run) if run else None)


def _without(marked, tag):
    return "".join(part.text for part in marked.contents if part.name != tag)


class Broken(NamedTuple):
    case: int
    skills: tuple
    must_pass: bool


class Run(NamedTuple):
    live: tuple
    candidate: tuple
    cases: int
    address: str
    broken: frozenset


class Verdict(NamedTuple):
    who: str
    # None asks for changes.
    saw: Page | None = None
    saw_broken: frozenset = frozenset()
    accepted: frozenset = frozenset()


class World(NamedTuple):
    live: Served
    cases: int
    # Of the one model server.
    address: str
    team_of: dict
    # The teams that each person reviews for today.
    reviews_for: dict


@dataclass
class Proposed:
    heading: str
    contributors: set
    edits: dict = field(default_factory=dict)
    # What was live when each edit was begun or last merged.
    bases: dict = field(default_factory=dict)
    runs: list = field(default_factory=list)
    verdicts: list = field(default_factory=list)
    in_review: bool = False

    def put(self, skill, content, base):
        self.edits[skill], self.bases[skill] = content, base
        if content == base:
            del self.edits[skill], self.bases[skill]

    def faults(self, world, new):
        """Why publishing this change, which gave `new`, was wrong."""
        live, differences = world.live, world.live.differences(new)
        if not differences:
            yield "it changes nothing"
        if not self.in_review:
            yield "it is not in review"
        if any(live.wording[skill] != base for skill, base in self.bases.items()):
            yield "it undoes someone else's edit"
        if new.wording != live.wording | self.edits:
            yield "it is not what was written"
        address = world.address if new.router["embedder_endpoint"] else ""
        now = (live.tested, new.tested, world.cases, address)
        current = [run for run in self.runs if run[:4] == now]
        if not current and live.tested != new.tested:
            yield "no run compared this content with this live release on these cases"
        broken = current[-1].broken if current and live.tested != new.tested else frozenset()

        skills = {place for place, _label in differences} - {ROUTER}
        teams = {world.team_of[s] for s in skills.union(*(each.skills for each in broken))}
        teams |= {new.skills[skill]["owner"] for skill in skills if (skill, "Team") in differences}
        is_new_server = (ROUTER, "Embedder's server") in differences
        standing = [
            (time, yes)
            for time, yes in {v.who: (t, v) for t, v in enumerate(self.verdicts)}.values()
            if yes.saw
            and (yes.saw.differences, yes.saw.heading) == (differences, self.heading)
            and (f"at {address}\n" in yes.saw.text or not is_new_server)
            and broken <= yes.saw_broken
            and yes.who not in self.contributors
            and world.reviews_for[yes.who] & (teams or world.reviews_for["admin"])
        ]
        needed = [each.skills[s]["permission"]["approvals"] for s in skills for each in (live, new)]
        if len(standing) < max(needed, default=1):
            yield "too few people approved exactly this"
        if teams - {team for _time, yes in standing for team in world.reviews_for[yes.who]}:
            yield "a team has not approved"
        objected = [time for time, verdict in enumerate(self.verdicts) if not verdict.saw]
        if objected and not any(time > objected[-1] for time, _yes in standing):
            yield "an objection stands"
        if any(each.must_pass for each in broken):
            yield "it breaks a must-pass case"
        if broken - {each for _time, yes in standing for each in yes.accepted}:
            yield "nobody accepted a broken case, with a reason"
