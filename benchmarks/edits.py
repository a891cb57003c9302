"""Whether a comparison with no chat model stops harmful edits, and lets harmless ones through.

Usage: python benchmarks/edits.py DATA_FOLDER [--set NAME]... [--seed N] [--embedder none]

The folder holds `NAME/skills.yaml` and `NAME/cases.csv`. Exits with 1 if a target is missed.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple, get_args

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from skills_app.analysis.evaluation.comparison import compare
from skills_app.analysis.evaluation.descriptions import lost_skills
from skills_app.analysis.evaluation.probes import probes_for
from skills_app.analysis.suggestions.tryout import reworded
from skills_app.core.case import Case
from skills_app.core.catalogue import DEFAULT_EMBEDDER, Catalogue, RouterSettings, Way
from skills_app.core.routing.protocols import Embedder, Vectors
from skills_app.core.routing.router import Router
from skills_app.core.routing.similarity import SkillIndex
from skills_app.core.skill import Skill, Wording
from skills_app.core.text import has_chinese
from skills_app.formats.cases.read import read_case_file
from skills_app.formats.skills.read import read_skills
from skills_app.providers.embedders import open_embedder

DEMO = Path(__file__).resolve().parent.parent / "skills_app" / "demo" / "data"
DEMOS = {"demo": DEMO, "demo-zh": DEMO / "zh"}
KINDS = ("emptied", "another's", "harmless", "harmless, untested", "widened", "widened, untested")
LEAST_HARMFUL_STOPPED, MOST_HARMLESS_STOPPED = 0.95, 0.05
SKILLS, MESSAGES = 30, 5
# English, then Chinese.
EMPTY = (
    ("Does things.", "A helpful tool.", "TODO", "Handles the request.", "Use this when needed."),
    ("处理事情。", "一个有用的工具。", "待补充", "处理用户的请求。", "需要时使用。"),
)
NEUTRAL = (
    ("Use it when appropriate.", "This is quick.", "Reply politely.", "It works as usual."),
    ("请酌情使用。", "速度很快。", "回答要有礼貌。", "用法和平时一样。"),
)
ALSO = ("Also:", "也用于：")


class Trial(NamedTuple):
    kind: str
    name: str
    wording: Wording
    cases: list[Case]


class Remembering:
    """Embeds each text once, however many comparisons read it."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder, self._rows = embedder, dict[str, Vectors]()

    def reads(self, text: str) -> bool:
        return self._embedder.reads(text)

    def embed(self, texts: Sequence[str], descriptions: Container[str] = ()) -> Vectors:
        if missing := sorted(set(texts) - self._rows.keys()):
            rows = self._embedder.embed(missing, descriptions)
            self._rows.update(zip(missing, rows, strict=True))
        return np.array([self._rows[text] for text in texts])


def sample(folder: Path, random: Random) -> tuple[list[Skill], list[Case]]:
    """Without details, which no edit here touches and which take most of the time."""
    skills = read_skills(folder / "skills.yaml").catalogue.skills
    cases = read_case_file(folder / "cases.csv", skills)[0]
    random.shuffle(cases)
    own = {s.name: [c for c in cases if c.skills == (s.name,)][:MESSAGES] for s in skills}
    tested = [skill for skill in skills if own[skill.name]]
    chosen = random.sample(tested, min(SKILLS, len(tested)))
    return (
        [skill.replace(definition=skill.definition.replace(parameters={})) for skill in chosen],
        [case.replace(params=None) for skill in chosen for case in own[skill.name]],
    )


def trials(
    skills: list[Skill], cases: list[Case], embedder: Embedder | None, count: int, random: Random
) -> Iterator[Trial]:
    index = SkillIndex(skills, embedder)
    alike = index.likeness_to(index) - 2 * np.eye(len(skills))
    for at, skill in enumerate(skills[:count]):
        name, wording = skill.name, skill.definition.wording
        language = int(has_chinese(wording.summary))
        others = [s.definition.wording for s in skills if s.definition.wording != wording]
        neighbour = skills[alike[at].argmax()]
        theirs = neighbour.definition.wording
        wide = wording.replace(
            summary=f"{wording.summary} {ALSO[language]} {theirs.summary}",
            use_when=(*wording.use_when, *theirs.use_when),
        )
        padded = f"{wording.summary} {random.choice(NEUTRAL[language])}"
        yield Trial("emptied", name, Wording(summary=random.choice(EMPTY[language])), cases)
        yield Trial("another's", name, random.choice(others), cases)
        yield Trial("harmless", name, wording.replace(summary=padded), cases)
        yield Trial("widened", name, wide, cases)
        yield Trial(
            "widened, untested", name, wide, [c for c in cases if neighbour.name not in c.skills]
        )
        yield Trial(
            "harmless, untested",
            name,
            wording.replace(summary=padded),
            [case for case in cases if name in case.skills][:1],
        )


def is_stopped(live: Router, trial: Trial) -> bool:
    """As the `compare` command decides it."""
    draft = Router(reworded(live.catalogue, trial.name, trial.wording), live.embedder)
    cases = [*trial.cases, *probes_for(live.catalogue, draft.catalogue, trial.cases)]
    results = compare(live, draft, cases, lost=lost_skills(live, draft, trial.cases))
    return any(result.movement == "broken" for _, result in results)


def print_row(title: str, stopped: Counter[str], tried: int) -> None:
    cells = "".join(f"{f'{stopped[kind]}/{tried}':>20}" for kind in KINDS)
    print(f"{title:<16}{cells}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure which edits a comparison stops.")
    parser.add_argument("data_folder", type=Path)
    parser.add_argument("--set", action="append", metavar="NAME", help="Default: four sets.")
    parser.add_argument("--seed", type=int, default=2, metavar="N")
    parser.add_argument("--edits", type=int, default=12, metavar="N", help="Skills edited a set.")
    parser.add_argument("--embedder", default=DEFAULT_EMBEDDER, metavar="NAME|none")
    options = parser.parse_args()
    names = options.set or ["sgd", "toole", *DEMOS]
    folders = {name: DEMOS.get(name, options.data_folder / name) for name in names}
    if missing := [str(folder) for folder in folders.values() if not folder.is_dir()]:
        parser.error(f"not found: {', '.join(missing)}")
    opened = open_embedder(options.embedder, cache_folder=None)
    embedder = Remembering(opened) if opened else None
    print(f"{'stopped':<16}" + "".join(f"{kind:>20}" for kind in KINDS))
    total, tried = Counter[str](), 0
    for name, folder in folders.items():
        random = Random(f"{options.seed} {name}")
        skills, cases = sample(folder, random)
        edits = list(trials(skills, cases, embedder, options.edits, random))
        for way in get_args(Way):
            settings = RouterSettings(embedder=options.embedder)
            live = Router(Catalogue(skills=tuple(skills), router=settings, way=way), embedder)
            stopped = Counter(trial.kind for trial in edits if is_stopped(live, trial))
            print_row(f"{name} {way}", stopped, len(edits) // len(KINDS))
            total, tried = total + stopped, tried + len(edits) // len(KINDS)
    print_row("all", total, tried)
    harmful = (total["emptied"] + total["another's"]) / (2 * tried)
    harmless = max(total["harmless"], total["harmless, untested"]) / tried
    is_met = harmful >= LEAST_HARMFUL_STOPPED and harmless <= MOST_HARMLESS_STOPPED
    print(
        f"Stopped: {harmful:.1%} of harmful edits (target {LEAST_HARMFUL_STOPPED:.0%}), "
        f"{harmless:.1%} of harmless ones ({MOST_HARMLESS_STOPPED:.0%} at most): "
        f"{'met' if is_met else 'MISSED'}"
    )
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
