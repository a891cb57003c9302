"""Sets up the sample shop, through the same actions that people use."""

from pathlib import Path

from django.db import transaction

from skills_app.actions.changes import ask_for_review, open_change
from skills_app.actions.drafts import save_draft, working_definition
from skills_app.actions.execute import execute_run
from skills_app.actions.imports import import_files, settle_embedder
from skills_app.actions.people import save_person
from skills_app.actions.reports import report_trace
from skills_app.actions.runs import start_run
from skills_app.core.finding import Problem
from skills_app.demo.conversations import add_conversations
from skills_app.formats.cases.read import inspect_cases
from skills_app.formats.skills.read import read_skills
from skills_app.models import Owner, Role, Skill, Trace, User
from skills_app.queries.imports import labelling_skills
from skills_app.queries.people import command_line

DATA = Path(__file__).parent / "data"


def open_shop() -> list[Problem]:
    """All or nothing. Returns what its user should know, such as a model that would not load."""
    files = read_skills(DATA / "skills.yaml")
    cases = inspect_cases("cases.csv", (DATA / "cases.csv").read_bytes(), labelling_skills(files))
    settle_embedder(files)
    with transaction.atomic():
        done = import_files(files, cases, title="The shop's first skills", actor=command_line())
        _add_people()
        add_conversations(DATA / "conversations.yaml")
        _report_a_misroute(User.objects.get(username="support"))
        _propose_a_change(User.objects.get(username="editor"))
    return done.plan.notes


def _add_people() -> None:
    teams = dict(Owner.objects.values_list("name", "pk"))
    reviewing = [(pk, Role.REVIEWER) for pk in teams.values()]
    cast = [
        (
            User(username="owner", name="Product owner"),
            [(pk, Role.EDITOR) for pk in teams.values()],
        ),
        (User(username="editor", name="After-sales editor"), [(teams["After-sales"], Role.EDITOR)]),
        (User(username="reviewer", name="Reviewer"), reviewing),
        (User(username="reviewer2", name="Second reviewer"), reviewing),
        (User(username="support", name="Support", is_support=True, may_reveal=True), []),
        (User(username="admin", name="Admin", is_superuser=True), []),
    ]
    for user, roles in cast:
        save_person(user, roles=roles, actor=command_line())


def _propose_a_change(editor: User) -> None:
    skill, title = Skill.objects.get(name="exchange_item"), "Send wrong sizes to exchanges"
    change = open_change(title, actor=editor)
    live = working_definition(change, skill)
    line = (
        "Clothes or shoes are too tight, too long or too big, "
        "and the customer needs a size up or down"
    )
    wording = live.wording.replace(use_when=(*live.wording.use_when, line))
    save_draft(change, skill, live.replace(wording=wording), loaded=live.digest, actor=editor)
    execute_run(start_run(change, actor=editor).pk)
    note = "Customers rarely say “exchange”. They say that something is too tight or too long."
    ask_for_review(change, title=title, note=note, actor=editor)


def _report_a_misroute(support: User) -> None:
    trace = Trace.objects.get(conversation_id="sample-2")
    if trace.skill != "refund_status":
        comment = "They were asking about a return, not a delivery."
        report_trace(trace, skill="refund_status", comment=comment, actor=support)
