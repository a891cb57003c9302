"""A small shop on character n-grams, so that no model is needed, and a fixed cast."""

from functools import cache
from pathlib import Path

import pytest

from skills_app.actions.releases.imports import import_files
from skills_app.core.catalogue import NO_EMBEDDER, RouterSettings
from skills_app.formats.cases.read import inspect_cases
from skills_app.formats.skills.read import inspect_path
from skills_app.models import Membership, Owner, User
from skills_app.queries.imports import labelling_skills
from skills_app.queries.people import command_line
from tests.support.visitor import Visitor

SHOP = Path(__file__).parent / "shop"


@cache
def _shop_files():
    files = inspect_path(SHOP / "skills.yaml")
    files.router = RouterSettings(embedder=NO_EMBEDDER)
    table = (SHOP / "cases.csv").read_bytes()
    return files, inspect_cases("cases.csv", table, labelling_skills(files))


@pytest.fixture
def shop(db, request):
    if "committed_db" in request.fixturenames:
        request.getfixturevalue("committed_db")
    import_files(*_shop_files(), title="Import of skills.yaml", actor=command_line())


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
