"""What an import makes of the `assistants` column."""

import pytest

from skills_app.actions.changes.assistants import set_assistant
from skills_app.actions.changes.changes import open_change
from skills_app.actions.releases.imports import import_files
from skills_app.formats.cases.read import inspect_cases
from skills_app.queries.imports import labelling_skills, plan_import


def rows(*lines):
    table = "\n".join(["message,expected_skill,assistants", *lines]).encode()
    return inspect_cases("cases.csv", table, labelling_skills(None))


@pytest.fixture
def planned(admin):
    set_assistant(open_change("Phone", actor=admin.user), "phone", way="route", actor=admin.user)
    import_files(None, rows("Has it left?,track_parcel,main"), title="Cases", actor=admin.user)
    return lambda *lines: plan_import(None, rows(*lines), actor=admin.user)


def test_a_row_for_an_unknown_assistant_is_refused(planned):
    plan = planned("Hi there,none,fax")
    assert [(each.row, each.finding.code) for each in plan.refused] == [
        (2, "case_assistant_unknown")
    ]
    assert not plan.new_cases


def test_an_empty_cell_clears_nothing(planned):
    assert planned("Has it left?,track_parcel,").same_cases == 1


def test_another_assistants_label_is_a_new_case_and_no_contradiction(planned):
    assert planned("Has it left?,none,phone").changed_cases == []
    plan = planned("Is it here?,none,phone", "Is it here?,track_parcel,main")
    assert (len(plan.new_cases), plan.notes) == (2, [])


def test_a_repeat_adds_its_assistants(planned):
    [case] = planned("Hi there,none,phone", "Hi there,none,main").new_cases
    assert case.assistants == ("main", "phone")
