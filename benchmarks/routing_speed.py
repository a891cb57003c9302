"""How long routing one message takes, beside semantic-router, with every vector made beforehand.

Usage: python -m benchmarks.routing_speed DATA_FOLDER

It needs `pip install semantic-router==1.1.1`, which brings an older `openai`, so give it an
environment of its own. The two take turns on each message. Exits with 1 if ours is the slower.
"""

import argparse
import sys
from collections.abc import Container, Sequence
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

import numpy as np
from semantic_router import IndexedRouter, Route
from semantic_router.encoders import DenseEncoder

from benchmarks.served import load
from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.core.routing.protocols import Embedder, Vectors
from skills_app.core.routing.router import Router
from skills_app.core.routing.similarity import LONGEST_READ, indexed_texts
from skills_app.formats.cases.read import read_case_file
from skills_app.formats.skills.read import read_skills
from skills_app.providers.embedders import open_embedder

SETS = ("toole", "clinc150")


class Prepared:
    """An embedder that only looks up."""

    def __init__(self, embedder: Embedder, texts: list[str]) -> None:
        self.reads = embedder.reads
        self.vectors = dict(zip(texts, embedder.embed(texts), strict=True))

    def embed(self, texts: Sequence[str], descriptions: Container[str] = ()) -> Vectors:
        return np.array([self.vectors[text] for text in texts])


def routes_of(catalogue: Catalogue) -> list[Route]:
    """With the very texts that ours indexes."""
    return [
        Route(name=each.name, utterances=sorted(indexed_texts(catalogue.replace(skills=(each,)))))
        for each in catalogue.skills
    ]


def measure(folder: Path) -> bool:
    catalogue = read_skills(folder / "skills.yaml").catalogue
    cases, _notes = read_case_file(folder / "cases.csv", catalogue.skills, {})
    messages = [case.message[:LONGEST_READ] for case in cases]
    embedder = open_embedder(catalogue.router.embedder, cache_folder=None)
    prepared = Prepared(embedder, [*indexed_texts(catalogue), *messages])

    class Encoder(DenseEncoder):
        def __call__(self, docs: list[str]) -> list[Vectors]:
            return list(prepared.embed(docs))

    router = Router(catalogue, prepared)
    routers = {
        "Skill Console": lambda message: router.route(Conversation.of(message)),
        "semantic-router": IndexedRouter(Encoder(name="prepared"), routes_of(catalogue)),
    }
    times: dict[str, list[float]] = {name: [] for name in routers}
    for message in messages:
        for name, route in routers.items():
            began = perf_counter()
            route(message)
            times[name].append((perf_counter() - began) * 1e3)
    for name, each in times.items():
        figures = f"median {median(each):.2f} ms, p95 {quantiles(each, n=20)[-1]:.2f} ms"
        print(f"{folder.name:<10}{name:<17}{figures}")
    ours, theirs = map(median, times.values())
    return ours < theirs


def main() -> int:
    parser = argparse.ArgumentParser(description="Time routing beside semantic-router.")
    parser.add_argument("data_folder", type=Path)
    folder = parser.parse_args().data_folder
    met = [measure(folder / name) for name in SETS]
    print("Ours is the faster" if all(met) else "MISSED", f"({load()})")
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
