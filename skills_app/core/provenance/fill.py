"""The arguments that can be read from a conversation without a language model.

Nothing is guessed: a value that is left out becomes a question, and a wrong one a wrong call.
"""

import re
from itertools import pairwise
from typing import Any

from skills_app.core.conversation import Conversation
from skills_app.core.provenance.candidates import read_candidates
from skills_app.core.provenance.choices import asks_about
from skills_app.core.provenance.corrections import CUE, is_denied
from skills_app.core.provenance.parameter import Parameter, parameters_of
from skills_app.core.provenance.passage import Passage, passages_of
from skills_app.core.provenance.spelling import Mention
from skills_app.core.provenance.words import phrase, stems
from skills_app.core.skill import Definition

# A message with more values of one kind is a pasted table, and not a request.
_MOST_CANDIDATES = 50
_CLAUSE_END = re.compile(r"[,;!?。]|\.\s|\band\b|\bbut\b")
# Two parameters of a kind are often the ends of something: the words in such a parameter's
# name, and those that lead up to its value.
_ENDS = (
    (
        stems("from start begin departure depart outbound leaving pickup in checkin origin source"),
        r"\b(?:from|since|between|start\w*|begin\w*|leav\w+|depart\w*|pick\w*|check\w* in)\b"
        "|从|开始|出发|入住",
    ),
    (
        stems("to end until return dropoff out checkout destination target"),
        r"(?:\b(?:to|into|until|till|through)(?: the| my)? |-|[到至成])$"
        r"|\b(?:return\w*|back|end\w*|drop\w*|check\w* out)\b|结束|返回|返程|退房",
    ),
    (
        stems("min minimum"),
        r"\b(?:at least|over|above|(?<!no )more than|between|from)\b|至少|最低|(?<!不)[高大]于",
    ),
    (
        stems("max maximum"),
        r"\b(?:at most|under|below|(?<!no )less than|no more than|up to)\b|最多|最高|不超过"
        r"|(?<!不)[低小]于",
    ),
)

Candidates = dict[Parameter, list[Mention]]


def fill_arguments(definition: Definition, conversation: Conversation) -> dict[str, Any]:
    filled: dict[str, Any] = {}
    parameters = parameters_of(definition).fields.values()
    for passage in passages_of(conversation):
        if passage.role != "user":
            continue
        candidates = {each: read_candidates(passage, each) for each in parameters}
        for parameter, mentions in candidates.items():
            if len(mentions) > _MOST_CANDIDATES:
                filled.pop(parameter.name, None)
            else:
                _update(filled, parameter, passage, _share_of(parameter, passage, candidates))
    return {each.name: filled[each.name] for each in parameters if each.name in filled}


def _update(
    filled: dict[str, Any], parameter: Parameter, passage: Passage, mentions: list[Mention]
) -> None:
    """Let one message replace, withdraw or cast doubt on a parameter's value."""
    name = parameter.name
    denied = [each for each in mentions if is_denied(passage, each, parameter)]
    earlier = filled.get(name)
    for value in earlier if isinstance(earlier, list) else [earlier]:
        if any(value in each.readings for each in denied):
            filled.pop(name, None)
    standing = _after_corrections(passage, [each for each in mentions if each not in denied])
    values = list(dict.fromkeys(each.readings[0] for each in standing if each.sure))
    if standing:
        filled.pop(name, None)
    if not values or any(not each.sure and not set(each.readings) & {*values} for each in standing):
        return
    if parameter.type == "array":
        filled[name] = values
    elif len(values) == 1:
        filled[name] = values[0]


def _after_corrections(passage: Passage, mentions: list[Mention]) -> list[Mention]:
    """Of "two... no, make it three", only the three."""
    first = 0
    for at, (one, other) in enumerate(pairwise(mentions), 1):
        if CUE.search(passage.flat, one.end, other.start + 1):
            first = at
    return mentions[first:]


def _share_of(parameter: Parameter, passage: Passage, candidates: Candidates) -> list[Mention]:
    """Its candidates without those that are another parameter's, and unsure where they may be."""
    share = []
    previous_end = 0
    for mention in candidates[parameter]:
        lead = passage.flat[max(previous_end, mention.start - 40) : mention.start]
        lead, previous_end = _CLAUSE_END.split(lead)[-1], mention.end
        rivals = [
            other
            for other, mentions in candidates.items()
            if any(map(mention.overlaps, mentions[:_MOST_CANDIDATES]))
        ]
        owners = _owners(rivals, lead, passage) if len(rivals) > 1 else rivals
        if parameter in owners:
            share.append(mention._replace(sure=mention.sure and len(owners) == 1))
    return share


def _owners(rivals: list[Parameter], lead: str, passage: Passage) -> list[Parameter]:
    """Those that the words before a value point to, or else the assistant's question."""
    words = phrase(lead)[-4:]
    named = [
        each
        for each in rivals
        if any(words[at : at + len(topic)] == topic for topic in each.own_topics for at in range(4))
    ]
    ends = [
        each
        for each in rivals
        if any(each.is_named(names) and re.search(leads, lead) for names, leads in _ENDS)
    ]
    prompt = passage.prompt
    asked = [each for each in rivals if prompt and asks_about(prompt, each.own_topics)]
    return next((found for found in (named, ends, asked) if len(found) == 1), rivals)
