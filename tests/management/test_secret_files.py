"""No way of importing lets a secret in."""

import json
from base64 import b64encode

import pytest

from skills_app.actions.releases.uploads import import_upload, preview_upload, stage_upload
from skills_app.core.finding import BadInput
from skills_app.formats.archives import unzip, zipped
from skills_app.formats.gitignore import Ignored
from skills_app.models import Release, Skill, Upload
from skills_app.queries.catalogue import live_catalogue
from skills_app.queries.people import command_line
from tests.support.credentials import KEY, drawn, pem
from tests.support.samples import failure, run, said, skill_md, write

pytestmark = pytest.mark.usefixtures("db")

FOLDER = {
    ".gitignore": "*.log\nbuild/\n",
    "deploy.env": "MODE=private-words",
    "track/SKILL.md": skill_md("name: track\ndescription: Finds a parcel."),
    "track/.gitignore": "!kept.log\n/local.txt\n",
    "track/.env": "SHOP=private-words",
    "track/.env.example": "SHOP_KEY=YOUR_KEY",
    "track/notes.txt": pem(),
    "track/scripts/call.py": f"import shop\nshop.call('{KEY}')\n",
    "track/public.pem": pem("PUBLIC KEY").replace(drawn(64, 1), drawn(64, 9)),
    "track/local.txt": "private-words",
    "track/scripts/local.txt": "Kept, since the pattern is anchored.",
    "track/debug.log": "private-words",
    "track/kept.log": "Kept.",
    "track/build/out.txt": "private-words",
}
KEPT = [".env.example", ".gitignore", "kept.log", "public.pem", "scripts/local.txt"]
NAMED = ["deploy.env", "“.env”", "notes.txt", "call.py”", "line 2", "track/local.txt"]
NAMED += ["debug.log", "track/build/"]
PRIVATE = ["private-words", KEY, drawn(64, 1)]
ZIP = zipped({path: text.encode() for path, text in FOLDER.items()})


@pytest.fixture(autouse=True)
def embedder_loads(monkeypatch):
    monkeypatch.setattr("skills_app.actions.releases.imports.check_embedder", lambda name: None)


def attached():
    return [each.path for each in live_catalogue("main").by_name["track"].definition.attachments]


def assert_named_but_not_shown(notes):
    assert [name for name in NAMED if name not in notes] == []
    assert not any(value in notes for value in PRIVATE)


def staged(*files):
    return stage_upload(files, None, owner=None, actor=command_line())


def stored(upload):
    return (
        b"".join(each.data for each in unzip(bytes(upload.skills)))
        .replace(b"\0", b"")
        .decode(errors="replace")
    )


@pytest.mark.parametrize("source", ["folder", "skills.zip"])
def test_every_command_leaves_them_out_and_names_them(tmp_path, source):
    write(tmp_path, {f"folder/{path}": text for path, text in FOLDER.items()} | {"skills.zip": ZIP})
    path = tmp_path / source
    assert_named_but_not_shown(run("lint", path, "--embedder", "none")[1])
    converted, notes = run("convert", path, "--format", "yaml")
    assert_named_but_not_shown(notes)
    assert converted.count("base64:") == len(KEPT)
    assert_named_but_not_shown(run("import_skills", path)[1])
    assert attached() == KEPT


def test_an_excluded_folder_is_never_opened(tmp_path):
    write(tmp_path / "skills", FOLDER)
    (tmp_path / "skills/track/build/python").symlink_to(tmp_path)
    run("import_skills", tmp_path / "skills")
    assert attached() == KEPT


def test_an_upload_is_stored_without_them():
    upload = staged(("skills.zip", ZIP))
    assert not any(value in stored(upload) for value in PRIVATE)
    assert_named_but_not_shown(said(preview_upload(upload).notes))
    import_upload(upload, previewed="", actor=command_line())
    assert attached() == KEPT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_inline_attachment_and_a_comment_are_not_stored_either(encoding):
    files = {".env": b"A=private-words", "a.txt": KEY.encode(), "b.txt": b"Harmless."}
    inline = [{"path": path, "base64": b64encode(data).decode()} for path, data in files.items()]
    sample = "My password is Summer2024!"
    skill = {"name": "track", "description": "Finds.", "examples": [sample], "attachments": inline}
    upload = staged(("skills.yaml", f"# {KEY}\n{json.dumps(skill)}\n".encode(encoding)))
    assert not any(
        each in stored(upload) for each in (KEY, inline[0]["base64"], inline[1]["base64"])
    )
    notes = said(import_upload(upload, previewed="", actor=command_line()).plan.notes)
    assert attached() == ["b.txt"] and "“.env”" in notes and "“a.txt”" in notes
    assert live_catalogue("main").skills[0].definition.examples[0].user == sample


def test_an_upload_that_cannot_be_cleaned_is_not_stored():
    escaped = "".join(f"\\u{ord(c):04x}" for c in b64encode(KEY.encode()).decode())
    text = '{"name": "a", "description": "A.", "attachments": [{"path": "k", "base64": "%s"}]}'
    with pytest.raises(BadInput, match="secret_not_storable"):
        staged(("skills.json", (text % escaped).encode()))
    assert not Upload.objects.exists()


@pytest.mark.parametrize("more", ["", "\nenabled: false"])
def test_a_secret_in_the_text_is_refused_before_anything_is_stored(tmp_path, more):
    text = skill_md(f"name: track\ndescription: Finds a parcel.{more}", f"Call with {KEY}.")
    write(tmp_path, {"SKILL.md": text})
    for command in (
        ["import_skills"],
        ["import_skills", "--dry-run"],
        ["convert", "--format=yaml"],
    ):
        refusal = failure(*command, tmp_path)
        assert "SKILL.md" in refusal and "instructions" in refusal and KEY[8:14] not in refusal
    with pytest.raises(BadInput, match="lint_secret"):
        staged(("SKILL.md", text.encode()))
    assert not (Release.objects.exists() or Skill.objects.exists() or Upload.objects.exists())


def test_a_description_is_not_read_from_a_secret_file(tmp_path):
    write(tmp_path, {"a.yaml": "name: a\ndescription_ref: .env", ".env": "A=private-words"})
    assert ".env" in failure("import_skills", tmp_path / "a.yaml")


@pytest.mark.parametrize(
    ("rules", "path", "cause"),
    [
        ("out/\n!out/a", "out/a", "out/"),
        ("out/*\n!out/a", "out/a", ""),
        ("out/", "out", ""),
        ("\ufeff*.txt\r\n!\r\nbad\\", "deep/a.txt", "deep/a.txt"),
        ("*\n!*/\n!*.md", "deep/a.md", ""),
    ],
)
def test_a_gitignore_is_read_as_git_reads_it(rules, path, cause):
    assert Ignored({".gitignore": rules.encode()}.get).cause(path) == cause
