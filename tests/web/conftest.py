import pytest

from skills_app.actions.guards import Refused
from tests.support.cast import admin, neighbour, owner, reviewer, shop, support, teammate  # noqa: F401


@pytest.fixture
def refusal(monkeypatch):
    """Gives the code of the refusal that a visitor's page shows, or None if it shows none."""
    made, make = [], Refused.__init__

    def note(self, *args):
        make(self, *args)
        made.append(self)

    monkeypatch.setattr(Refused, "__init__", note)
    return lambda visitor: next((r.code for r in reversed(made) if str(r) in visitor.text), None)
