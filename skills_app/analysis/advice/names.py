"""Advice on a skill's name, and on the names that it mentions."""

from collections.abc import Collection, Iterator
from functools import lru_cache

from rapidfuzz.distance import DamerauLevenshtein

from skills_app.core.finding import Finding
from skills_app.core.origins.words import split_name
from skills_app.core.skill import NO_SKILL, Definition

# Verbs that mean the same in a name, so that `get_order` and `fetch_order` are told alike.
_SAME_VERBS = {
    "get": "fetch retrieve lookup look query read view show check find",
    "create": "add make new",
    "update": "edit modify change set",
    "delete": "remove",
}
_AS_ONE = {verb: first for first, verbs in _SAME_VERBS.items() for verb in verbs.split()}
_OTHER_VERBS = """
    accept activate analyse analyze answer apply approve archive ask assign attach block book
    browse build buy calculate call cancel claim classify clear close collect compare complete
    compute confirm connect contact convert copy count deactivate decline deploy describe detect
    disable download draft draw email enable end escalate estimate evaluate exchange execute explain
    export extract file fill filter fix follow format forward freeze generate give grant hand handle
    identify import insert inspect install invite issue join leave link list load locate lock log
    manage mark match measure merge monitor move mute notify open order parse pause pay pick place
    plan play post predict prepare print process publish purchase put quote raise rank rate
    recommend record redeem refresh refund register reject remind rename renew rent reorder replace
    reply report request reschedule resend reserve reset resolve restart restore resume return
    review revoke run save scan schedule scrape search select sell send share ship sign snooze sort
    split start stop store submit subscribe suggest summarise summarize switch sync take talk tell
    test text top track transcribe transfer translate trigger turn unlock unsubscribe upgrade upload
    validate verify watch withdraw write
"""
_VERBS = {*_SAME_VERBS, *_AS_ONE, *_OTHER_VERBS.split()}
# Below this length one letter is a whole word's worth.
_LONG_NAME = 8


def name_advice(name: str, names: Collection[str]) -> Iterator[Finding]:
    # The verb may follow a prefix, as in `github_create_issue`.
    if not _VERBS.intersection(split_name(name)[:-1]):
        yield Finding.of("name_not_verb_object", name=name)
    for other in names:
        if other != name and _are_alike(name, other):
            yield Finding.of("name_alike", other=other)


def reference_advice(definition: Definition, names: Collection[str]) -> Iterator[Finding]:
    mentioned = [
        *(line.instead for line in definition.wording.not_for),
        *(example.instead for example in definition.negative_examples),
        *definition.exclusive_with,
    ]
    for name in dict.fromkeys(mentioned):
        if name not in names and name not in ("", NO_SKILL):
            yield Finding.of("missing_skill", name=name)


def _are_alike(name: str, other: str) -> bool:
    is_typo = (
        len(name) >= _LONG_NAME and DamerauLevenshtein.distance(name, other, score_cutoff=1) <= 1
    )
    return is_typo or _meaning(name) == _meaning(other)


@lru_cache(maxsize=16384)
def _meaning(name: str) -> str:
    words = (_AS_ONE.get(word, word).removesuffix("s") for word in split_name(name) if word != "up")
    return "".join(sorted(words))
