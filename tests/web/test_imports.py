import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from skills_app.models import Change, EvalCase, Release, Skill
from tests.support.cast import SHOP, person
from tests.support.page_steps import FIXING, finish, newest_skills


def file(name, text, encoding="utf-8"):
    return SimpleUploadedFile(name, text.encode(encoding))


def upload(visitor, **fields):
    return visitor.open("/import").press("Preview", **fields)


def test_the_first_import_is_previewed_and_then_becomes_release_one(db):
    admin = person("admin", is_superuser=True)
    skills = "router: {embedder: none}\n" + (SHOP / "skills.yaml").read_text("utf-8")
    admin.open("/").follow("Import skills")
    admin.press(
        "Preview",
        skills=file("s.yaml", skills),
        cases=file("c.csv", (SHOP / "cases.csv").read_text("utf-8")),
    )
    assert "4 new · 0 changed" in admin.text and "8 new · 0 changed" in admin.text
    assert "comes in as “Reads only”" not in admin.text
    assert not Skill.objects.exists()

    assert "Release 1 is live" in admin.press("Import").text
    assert EvalCase.objects.count() == 8


def test_a_file_that_names_no_level_is_pointed_out(owner):
    upload(owner, skills=file("s.yaml", "name: pay_bill\ndescription: Pays a bill."))
    assert "Every new skill comes in as “Reads only”" in owner.text


def test_repeating_an_import_offers_nothing(owner):
    upload(owner, skills=file("s.yaml", (SHOP / "skills.yaml").read_text("utf-8")))
    assert "all of it is here already" in owner.text
    assert "Import" not in owner.buttons


def test_a_later_import_is_a_change_that_keeps_what_the_file_leaves_out(owner, reviewer):
    tools = json.dumps(
        [{"type": "function", "function": {"name": "track_parcel", "description": FIXING}}]
    )
    assert upload(owner, skills=file("tools.json", tools)).all("ins")
    owner.press("Import")
    assert Release.objects.count() == 1
    change = owner.url
    assert "already waiting" in upload(owner, skills=file("tools.json", tools)).text

    finish(owner.open(change), reviewer)

    skill = newest_skills()["track_parcel"]
    assert skill["description"] == FIXING and skill["examples"]


def test_a_folder_arrives_with_its_paths(owner):
    files = [
        file("SKILL.md", "---\nname: pick-up\ndescription: Books a pickup.\n---\nAsk first."),
        file("run.py", "print(1)"),
    ]
    upload(owner, folder=files, path=["mine/pick-up/SKILL.md", "mine/pick-up/scripts/run.py"])
    assert "scripts/run.py" in owner.press("Import").text


def test_pasted_rows_with_chinese_headers(owner):
    upload(owner, pasted="问题\t期望技能\r\n包裹到哪了\tTrack a parcel\r\n").press("Import")
    assert EvalCase.objects.last().case.skills == ("track_parcel",)


def test_unknown_headers_lead_to_a_column_chooser(owner):
    upload(owner, cases=file("c.csv", "Alpha;Beta\ntrack_parcel;Track 00123\n"))
    assert "Choose a column" in owner.press("Preview").text
    owner.press("Preview", column_0="expected_skill", column_1="message").press("Import")
    assert EvalCase.objects.last().message == "Track 00123"


def test_one_bad_row_is_named_and_nothing_is_imported(owner):
    upload(owner, cases=file("c.csv", "message,skill\nFine,track_parcel\nOdd,trak_parcel\n"))
    [refusal] = owner.all(".list .text")
    assert "row 3" in refusal and "track_parcel" in refusal
    assert "Import" not in owner.buttons
    owner.post(owner.url)
    assert EvalCase.objects.count() == 8


def test_a_broken_file_is_named_with_its_line(owner):
    upload(owner, skills=file("s.yaml", "skills:\n  - name: [\n"))
    assert "s.yaml" in owner.text and "line" in owner.text
    assert Change.objects.count() == 1


def test_the_template_imports_as_it_is(owner):
    template = owner.open("/import").follow("Download a template").response.content
    assert "2 new" in upload(owner, cases=SimpleUploadedFile("t.xlsx", template)).text


@pytest.mark.parametrize("form", ["yaml", "yaml-folders", "skill-md", "openai", "anthropic", "mcp"])
def test_each_export_imports_again_as_the_same_skills(admin, form):
    link = admin.open("/releases/1/export").page.select_one(f"a[href$='/{form}']")
    response = admin.open(link["href"]).response
    name = response["Content-Disposition"].split('"')[1]
    assert (
        "0 new · 0 changed · 4 the same"
        in upload(admin, skills=SimpleUploadedFile(name, response.content)).text
    )


def test_text_that_is_not_unicode_is_shown_and_can_be_read_another_way(owner):
    assert (
        "Read it again" not in upload(owner, cases=file("c.csv", "message,skill\n你好,none")).text
    )
    upload(owner, cases=file("c.csv", "A,B\nПривет как дела,none", "cp1251"))
    assert "Windows-1251):" in owner.text and "Привет как дела,none" in owner.text
    assert "cannot be read as" in owner.press("Read it again", encoding="utf-8").text
    assert "Ïðèâåò" in owner.press("Read it again", encoding="cp1252").text
    owner.press("Read it again", encoding="cp1251")
    owner.press("Preview", column_0="message", column_1="expected_skill")
    assert "Read it again" in owner.buttons
    owner.press("Import")
    assert EvalCase.objects.latest("pk").case.message == "Привет как дела"
