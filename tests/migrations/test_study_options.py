import json

import pytest

from skills_app.backups.schema import known_steps, migrate_to, models_after
from skills_app.models import Offer
from skills_app.queries.studies import CONTEST, DECIDING_SENTENCE, IDEAS, REPORT_CHECK, TUNING


@pytest.mark.slow
def test_studies_keep_their_subjects(committed_db):
    earlier = {(app, name) for app, name in known_steps() if app != "skills_app" or name < "0017"}
    stored = [
        ("reports", "3", {}),
        ("tuning", "suggest", {}),
        ("tuning", "contest", {"sides": [{}, {"model": "tiny"}], "afresh": True}),
        ("sentences", "trace=7 snapshot=a", {"trace": 7, "snapshot": "a"}),
    ]
    migrate_to(earlier)
    try:
        tables = {model.__name__: model for model in models_after(earlier).values()}
        actor = tables["User"].objects.create(username="editor")
        for kind, subject, options in stored:
            tables["Study"].objects.create(kind=kind, subject=subject, options=options, actor=actor)
        team = tables["Owner"].objects.create(name="Logistics")
        idea = {"kind": "paraphrase", "message": "Any news?", "expected": "track"}
        tables["Study"].objects.create(
            kind="ideas",
            skill=tables["Skill"].objects.create(name="track", owner=team),
            result=json.dumps({"model": "tiny", "ideas": [idea], "neighbour": "refund"}),
            actor=actor,
        )
    finally:
        migrate_to(known_steps())
    check, tuning, contest, question = (
        each.options_of(each.rows().get())
        for each in (REPORT_CHECK, TUNING, CONTEST, DECIDING_SENTENCE)
    )
    assert (check.release, contest.sides[1].model, question.trace) == (3, "tiny", 7)
    assert tuning.assistant == contest.assistant == "main"
    offer, found = Offer.objects.get(), IDEAS.result_of(IDEAS.rows().get())
    assert (offer.idea.data(), offer.about, offer.writer) == (idea, "track", "tiny")
    assert found.neighbour == "refund"
