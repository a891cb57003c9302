"""No page or route asks the database more often because there are more rows."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from skills_app.actions.admin.setup import create_key
from skills_app.actions.changes import cases, changes, drafts, review
from skills_app.analysis.evaluation.result import Rate
from skills_app.core.case import Case
from skills_app.core.conversation import Conversation
from skills_app.models import Alert, Endpoint, Owner, Scope, Skill, Webhook
from tests.support.cast import person
from tests.support.page_steps import finish, propose
from tests.support.traffic import report, sent
from tests.sweeps.filled import ALL_ROUTES, holding
from tests.sweeps.table import PAGES


@pytest.fixture
def grow(filled, owner, reviewer, support, admin):
    """Adds one more of everything that a list shows."""

    def add(name):
        team = Owner.objects.create(name=name)
        editor = person(name, "editor", ["Logistics", name])
        track = Skill.objects.get(name="track_parcel")
        skill = Skill.objects.create(name=name, owner=track.owner)
        change = changes.open_change(name, actor=editor.user)
        copied = drafts.working_definition(change, Skill.objects.get(name="change_address"))
        wording = copied.wording.replace(summary=f"Feeds the {name}.")
        drafts.put_draft(change, skill, copied.replace(wording=wording), editor.user)
        case = Case(conversation=Conversation.of(f"Feed the {name}"), skills=(name,))
        cases.add_case(case, actor=editor.user)
        finish(editor.open(change.get_absolute_url()), reviewer)
        propose(editor, f"Feeds the {name} twice.", name)
        review.add_comment(filled.rows["changes"], comment=name, actor=editor.user)
        report(support, sent(f"My {name} is hungry", user_id=name, agent=name), name)
        sent(f"More for the {name}", name)
        rates = {"before": Rate(), "after": Rate()}
        Alert.objects.create(skill=skill, release_id=2, previous_id=1, **rates)
        create_key(team.name, ["manage"], user=editor.user, actor=admin.user)
        Endpoint.objects.create(name=name, base_url=filled.rows["models"].base_url, model="m")
        Webhook.objects.create(name=name, kind="slack")

    return add


def test_the_number_of_queries_does_not_follow_the_number_of_rows(filled, grow, admin, reviewer):
    program = holding(admin.user, Scope.values, admin.user)
    pages = [filled.page(name) for names in PAGES for name in names.split()]
    routes = [filled.request(route)[1] for route in ALL_ROUTES if route.startswith("GET")]
    visits = [(admin, url) for url in pages] + [(program, url) for url in routes]
    visits += [(reviewer, url) for url in ("/", "/notifications")]

    def count(visitor, url):
        with CaptureQueriesContext(connection) as queries:
            visitor.client.get(url).getvalue()
        return len(queries)

    grow("goat")
    before = {visit: count(*visit) for visit in visits}
    for name in ("llama", "yak"):
        grow(name)
    # A second try, since the first may fill a cache.
    grown = {
        visit[1]: (queries, count(*visit))
        for visit, queries in before.items()
        if count(*visit) > queries and count(*visit) > queries
    }
    assert grown == {}
