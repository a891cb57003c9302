"""Sets up the sample shop, through the same actions that people use."""

from functools import partial

from django.db import transaction

from skills_app.actions.admin.people import save_person
from skills_app.actions.changes.assistants import set_assistant
from skills_app.actions.changes.changes import ask_for_review, open_change
from skills_app.actions.changes.drafts import save_draft, working_definition
from skills_app.actions.releases.imports import import_files, settle_embedder
from skills_app.actions.runs.execute import execute_run
from skills_app.actions.runs.runs import start_run
from skills_app.actions.traffic.agreement import refresh_agreements
from skills_app.actions.traffic.reports import report_trace
from skills_app.core.catalogue import MAIN, RouterSettings
from skills_app.core.finding import Problem
from skills_app.demo.conversations import add_conversations
from skills_app.demo.story import PHONE, Story, folder_of, story_of
from skills_app.formats.cases.read import inspect_cases
from skills_app.formats.skills.read import read_skills
from skills_app.models import Change, Owner, Role, Skill, Trace, User
from skills_app.queries.imports import labelling_skills
from skills_app.queries.people import command_line


def open_shop(language: str = "en") -> list[Problem]:
    """All or nothing. Returns what its user should know, such as a model that would not load."""
    data, story = folder_of(language), story_of(language)
    files = read_skills(data / "skills.yaml")
    cases = inspect_cases("cases.csv", (data / "cases.csv").read_bytes(), labelling_skills(files))
    settle_embedder(files)
    with transaction.atomic():
        add = partial(_add_assistants, story, files.router or RouterSettings())
        done = import_files(
            files, cases, title=story.first_import, add_to=add, actor=command_line()
        )
        _add_people(story)
        add_conversations(data / "conversations.yaml")
        _report_a_misroute(story, User.objects.get(username="support"))
        refresh_agreements()
        _propose_a_change(story, User.objects.get(username="editor"))
    return done.plan.notes


def _add_assistants(story: Story, router: RouterSettings, change: Change) -> None:
    titles, actor = story.assistants, command_line()
    set_assistant(change, MAIN, title=titles[MAIN], actor=actor)
    set_assistant(
        change, PHONE, title=titles[PHONE], way="route", router=router.data(), actor=actor
    )


def _add_people(story: Story) -> None:
    teams = list(Owner.objects.values_list("pk", flat=True))
    after_sales = Skill.objects.get(name="exchange_item").owner_id
    reviewing = [(pk, Role.REVIEWER) for pk in teams]
    cast = [
        (User(username="owner"), [(pk, Role.EDITOR) for pk in teams]),
        (User(username="editor"), [(after_sales, Role.EDITOR)]),
        (User(username="reviewer"), reviewing),
        (User(username="reviewer2"), reviewing),
        (User(username="support", is_support=True, may_reveal=True), []),
        (User(username="admin", is_superuser=True), []),
    ]
    for user, roles in cast:
        user.name = story.people[user.username]
        save_person(user, roles=roles, actor=command_line())


def _propose_a_change(story: Story, editor: User) -> None:
    skill, proposed = Skill.objects.get(name="exchange_item"), story.change
    change = open_change(proposed.title, actor=editor)
    live = working_definition(change, skill)
    wording = live.wording.replace(use_when=(*live.wording.use_when, proposed.line))
    save_draft(change, skill, live.replace(wording=wording), loaded=live.digest, actor=editor)
    execute_run(start_run(change, actor=editor).pk)
    ask_for_review(change, title=proposed.title, note=proposed.note, actor=editor)


def _report_a_misroute(story: Story, support: User) -> None:
    trace = Trace.objects.get(conversation_id="sample-2")
    if trace.skill != "refund_status":
        report_trace(trace, skill="refund_status", comment=story.report, actor=support)
