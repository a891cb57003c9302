"""The embedders that are offered by name, and what each family of models wants before a text."""

import re
from typing import NamedTuple

from skills_app.core.catalogue import DEFAULT_EMBEDDER

# Their scores share a scale, so the router's thresholds suit all three.
QUICK_ENGLISH = DEFAULT_EMBEDDER
ACCURATE_ENGLISH = "sentence-transformers/all-mpnet-base-v2"
MANY_LANGUAGES = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Prefixes(NamedTuple):
    """What a model was trained to find before a query, and before a passage."""

    message: str = ""
    description: str = ""


_SEARCHING = "Represent this sentence for searching relevant passages: "
_INSTRUCTED = "Instruct: Given a user's message, retrieve the skill that handles it\nQuery: "
# The first that fits a model's name.
_FAMILIES = {
    r"\be5\b.*instruct|qwen3-embedding|papr-embed": Prefixes(_INSTRUCTED),
    r"\be5-(small|base|large)": Prefixes("query: ", "passage: "),
    r"nomic-embed-text": Prefixes("search_query: ", "search_document: "),
    r"arctic-embed(2|.*v2)": Prefixes("query: "),
    r"arctic-embed|mxbai-embed-large|bge-\w+-en(?!-v1\.5)": Prefixes(_SEARCHING),
    r"embeddinggemma": Prefixes("task: search result | query: ", "title: none | text: "),
}


def prefixes_for(model: str) -> Prefixes:
    name = model.lower().replace("_", "-")
    return next((each for family, each in _FAMILIES.items() if re.search(family, name)), Prefixes())
