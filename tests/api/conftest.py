"""Three skills on character n-grams, so that no model is needed, and a fixed cast."""

import pytest

from skills_app.models import Membership, Owner, User
from tests.support.caller import Caller
from tests.support.desk import ORDER, WHERE, Desk

CASES = [
    WHERE,
    ("When is my delivery?", "track_parcel"),
    ("I want a refund", "refund_order"),
    ("What are your opening hours?", "opening_hours"),
    ("Closed at Christmas?", "opening_hours"),
]
REFUND = {
    "permission": "write",
    "parameters": {
        "type": "object",
        "properties": {
            "order": ORDER,
            "reason": {"type": "string"},
            "to": {"enum": ["card", "voucher"]},
        },
        "required": ["order", "reason"],
    },
    "examples": [{"user": "I want my money back"}, {"user": "Please refund order Z-9999"}],
}


@pytest.fixture
def publish_first(db, tmp_path):
    def publish(**router):
        desk = Desk(tmp_path, None)
        catalogue = desk.catalogue(router=router, refund_order=REFUND)
        desk.run("import_skills", catalogue, "--cases", desk.cases(CASES), "--owner", "Shop")

    return publish


@pytest.fixture
def shop(publish_first):
    publish_first()


@pytest.fixture
def runtime(shop):
    return Caller("releases", "route", "send-traces", "read-traces")


def person(name, *roles):
    user = User.objects.create(username=name)
    for role in roles:
        Membership.objects.create(user=user, owner=Owner.objects.get(name="Shop"), role=role)
    return Caller("manage", user=name)


@pytest.fixture
def owner(shop):
    return person("owner", "editor", "reviewer")


@pytest.fixture
def reviewer(shop):
    return person("reviewer", "reviewer")


@pytest.fixture
def outsider(shop):
    return person("outsider")
