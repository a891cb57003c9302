"""A test message's assistants and tool calls, through its page and the API."""

import pytest

from skills_app.actions.changes import changes
from skills_app.actions.changes.assistants import set_assistant
from skills_app.actions.changes.cases import add_case
from skills_app.core.case import Case
from skills_app.core.conversation import Conversation, Message, ToolCall
from skills_app.models import CaseEdit, EvalCase
from tests.support.caller import Caller, error_of


def called(key):
    call = ToolCall(name="track_parcel", arguments='{"order": "A-1042"}', id=key)
    return (
        Message(role="assistant", content="", tool_calls=(call,)),
        Message(role="tool", content="Lost.", tool_call_id=key),
    )


def talk(latest):
    first, last = (Message(role="user", content=each) for each in ("Find A-1042", latest))
    return Conversation(messages=(first, *called("a"), last, *called("b")))


@pytest.fixture
def row(owner):
    case = Case(conversation=talk("Look again"), skills=("refund_status",))
    return add_case(case, actor=owner.user)


@pytest.fixture
def api(owner):
    return Caller("manage", user="owner")


def add_phone(admin):
    change = changes.open_change("Phone", actor=admin.user)
    set_assistant(change, "phone", way="route", actor=admin.user)


def test_editing_on_the_page_keeps_the_tool_calls(owner, row):
    owner.open(row.get_absolute_url()).press("Save", note="Checked.")
    assert EvalCase.objects.get(pk=row.pk).case == row.case.replace(note="Checked.")
    owner.open(row.get_absolute_url()).press("Save", message="Try once more")
    assert CaseEdit.objects.get().after.conversation == talk("Try once more")


def test_editing_through_the_api_keeps_the_tool_calls(api, row):
    read = api.get(f"cases/{row.pk}").json()
    assert api.patch(f"cases/{row.pk}", read | {"note": "Checked."}).status_code == 200
    change = api.post("changes", {"title": "Relabel"}).json()["id"]
    api.patch(f"changes/{change}/cases/{row.pk}", {"message": "Try once more"})
    assert CaseEdit.objects.get().after.conversation == talk("Try once more")


def test_a_whole_conversation_is_added_through_the_api(api):
    messages = [each.as_openai() for each in talk("Look again").messages]
    added = api.post("cases", {"messages": messages, "expected_skill": "none"}).json()
    assert EvalCase.objects.get(pk=added["id"]).case.conversation == talk("Look again")


def test_assistants_are_offered_only_when_there_are_several(admin, owner):
    assert not owner.open("/cases").follow("Add").values("[name=assistants]")
    add_phone(admin)
    owner.reload().press("Save", message="Hello?", expected="none", assistants=["phone"])
    assert EvalCase.objects.last().case.assistants == ("phone",)


def test_the_same_words_may_go_elsewhere_for_another_assistant(admin, api):
    def add(skill, *names):
        return api.post("cases", {"message": "Hi", "expected_skill": skill, "assistants": names})

    assert error_of(add("none", "phone"))[1] == "unknown_assistant"
    add_phone(admin)
    assert add("none", "phone").json()["assistants"] == ["phone"]
    assert add("track_parcel", "main").status_code == 201
    assert error_of(add("track_parcel"))[1] == "case_exists"
