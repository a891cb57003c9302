"""A small shop on character n-grams, so that no model is needed, and a fixed cast."""

from pathlib import Path

import pytest
from django.core.management import call_command

from skills_app.models import Membership, Owner, User
from tests.support.visitor import Visitor

SHOP = Path(__file__).parent / "shop"


@pytest.fixture
def shop(db, request):
    if "committed_db" in request.fixturenames:
        request.getfixturevalue("committed_db")
    call_command("import_skills", SHOP / "skills.yaml", cases=SHOP / "cases.csv", embedder="none")


def person(name, role=None, teams=(), **flags):
    user = User.objects.create(username=name, **flags)
    for owner in Owner.objects.filter(name__in=teams):
        Membership.objects.create(user=user, owner=owner, role=role)
    return Visitor(user)


@pytest.fixture
def owner(shop):
    return person("owner", "editor", ["Logistics"])


@pytest.fixture
def teammate(shop):
    return person("teammate", "editor", ["Logistics"])


@pytest.fixture
def neighbour(shop):
    return person("neighbour", "editor", ["After-sales"])


@pytest.fixture
def reviewer(shop):
    return person("reviewer", "reviewer", ["Logistics", "After-sales"])


@pytest.fixture
def support(shop):
    return person("support", is_support=True)


@pytest.fixture
def admin(shop):
    return person("admin", is_superuser=True)
