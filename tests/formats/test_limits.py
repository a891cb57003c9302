"""Files that are too large, or built to do harm."""

import io
import stat
import tracemalloc
import zipfile

import pytest

from skills_app.formats import workbooks
from skills_app.formats.skills.read import inspect_path
from skills_app.wire import documents, limits
from tests.support.samples import (
    inspect,
    refusal,
    skill_md,
    skills_in,
    table,
    workbook_of,
    write,
    zip_of,
)

HEAD = "name: a\ndescription: b\n"
SKILL = {"a/SKILL.md": skill_md(HEAD)}
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
MERGES = "a0: &a0 {x: y}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(40)
)


def declaring(data, size):
    """The zip, with its last member's size rewritten in the directory."""
    at = data.rindex(b"PK\x01\x02") + 24
    return data[:at] + size.to_bytes(4, "little") + data[at + 4 :]


def with_link(target):
    link = zipfile.ZipInfo("docs/link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zip_of(SKILL | {link: target})


HARMFUL = {
    "aliases.yaml": (HEAD + ALIASES, "aliases expand to far too much"),
    "merges.yaml": (HEAD + MERGES, "aliases expand to far too much"),
    "aliases.md": (skill_md(HEAD + ALIASES), "aliases expand to far too much"),
    "cycle.yaml": (HEAD + "x: &x [*x]", "line 3: The alias *x"),
    "deep.yaml": (HEAD + "x: " + "[" * 100_000, "more than 64 levels"),
    "deep.json": ("[" * 100_000 + "]" * 100_000, "more than 64 levels"),
    "deepish.json": ("[" * 70 + "]" * 70, "more than 64 levels"),
    "long.yaml": ("- a\n" * (limits.LONGEST_LIST + 1), "more than 200000 items"),
    "twice.yaml": (HEAD + "name: c", "line 3: “name” is given twice"),
    "twice.json": ('{"name": "a", "name": "b"}', "“name” is given twice"),
    "code.yaml": (HEAD + "x: !!python/name:os.getcwd", "is not plain data"),
    "tabs.yaml": (HEAD + "# 查询\nx:\n\t- y", "line 5: YAML cannot be indented with tabs"),
    "nan.json": ('{"name": "a", "description": "b", "x": NaN}', "holds NaN"),
    "half.json": ('{"name": "a", "description": "\\ud83d"}', "half an emoji"),
    "newer.yaml": ("format: 2\nskills: []", "needs a newer Skill Console"),
    "parent.yaml": ("name: a\ndescription_ref: ../b.md", "points outside the folder"),
    "root.yaml": ("name: a\ndescription_ref: /b.md", "points outside the folder"),
    "remote.yaml": ("name: a\ndescription_ref: https://b.invalid/c", "points outside the folder"),
    "attached.yaml": (HEAD + "attachments: [{path: ../b, base64: ''}]", "points outside"),
    "many.json": ([{}] * (limits.MOST_SKILLS + 1), "more than 10000 skills"),
    "many.csv": ("name,description\n" + "a,b\n" * 10_001, "more than 10000 skills"),
    "parent.zip": (zip_of({"a/../../SKILL.md": "x"}), "points outside the folder"),
    "drive.zip": (zip_of({"C:\\SKILL.md": "x"}), "points outside the folder"),
    "link.zip": (with_link("../../b"), "docs/link points outside the folder"),
    "deep.zip": (zip_of({"a/" * 1000 + "b": "x"}), "more than 64 levels"),
    "large.zip": (declaring(zip_of(SKILL), 2**31), "Unpacked, this is more than 256 MB"),
    "bzip.zip": (zip_of(SKILL, zipfile.ZIP_BZIP2), "unusual method"),
    "cut.zip": (zip_of(SKILL)[:-30], "zip is damaged"),
    "sheet.ods": (zip_of({"content.xml": "<a/>"}), "Save it again as .xlsx"),
}


@pytest.mark.parametrize("name", HARMFUL)
def test_a_harmful_file_is_refused_with_its_name_and_cause(name):
    content, cause = HARMFUL[name]
    words = refusal(inspect, {name: content})
    assert words.startswith(name)
    assert cause in words


def test_ordinary_aliases_and_links_within_a_zip_are_fine():
    text = "skills:\n- &a {name: a, description: d}\n- {<<: *a, name: b}"
    assert skills_in({"a.yaml": text})["b"].definition.description == "d"
    assert list(skills_in({"a.zip": with_link("../a")})) == ["a"]


def test_a_zip_that_understates_its_size_is_never_unpacked_whole():
    data = declaring(zip_of({"SKILL.md": bytes(30 * limits.MEGABYTE)}), 100)
    tracemalloc.start()
    try:
        words = refusal(inspect, {"a.zip": data})
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "zip is damaged" in words
    assert peak < 15 * limits.MEGABYTE


def test_a_file_over_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "a.yaml").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    assert "larger than 64 MB" in refusal(inspect_path, tmp_path / "a.yaml")


def test_many_references_to_one_large_file_are_refused():
    skills = [{"name": f"s{n}", "description_ref": "big.md"} for n in range(5)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("skills_app.formats.skills.reader.MOST_UNPACKED", 3_000)
        assert "add up to too much" in refusal(inspect, {"a.json": skills, "big.md": "x" * 1000})


def test_too_many_yaml_values_are_refused(monkeypatch):
    monkeypatch.setattr(documents, "MOST_VALUES", 100)
    assert "more than 100 values" in refusal(inspect, {"a.yaml": "- a\n" * 200})


def test_a_link_out_of_a_folder_is_not_followed(tmp_path):
    write(tmp_path, {"private.md": "x", "in/a.yaml": "name: a\ndescription_ref: b.md"})
    (tmp_path / "in/b.md").symlink_to(tmp_path / "private.md")
    for path in ("in", "in/a.yaml"):
        assert "b.md points outside the folder" in refusal(inspect_path, tmp_path / path)


def test_a_link_to_itself_is_passed_over(tmp_path):
    (write(tmp_path, SKILL) / "a/loop").symlink_to("loop")
    assert list(inspect_path(tmp_path).catalogue.by_name) == ["a"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        pytest.param("a,none\n" * (limits.MOST_ROWS + 1), "more than 200000 rows", id="rows"),
        pytest.param("a," * 300, "row 2: There are more than 200 columns", id="columns"),
        pytest.param("a" * 20_001 + ",none", "longer than 20000 characters", id="message"),
        pytest.param("a,zzz\n" * 1_500, "row 1002: Reading stopped here", id="mistakes"),
    ],
)
def test_a_table_past_a_limit_is_refused(rows, cause):
    assert cause in refusal(table, f"message,skill\n{rows}")


def test_a_workbook_that_spans_too_many_cells_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_CELLS", 10_000)
    data = workbook_of([["message", "skill"]], lambda sheet: sheet.cell(2, 16_384, "x"))
    assert "spans more than 10000 cells" in refusal(table, data)


def test_a_workbook_with_entities_is_refused():
    archive = zipfile.ZipFile(io.BytesIO(workbook_of([["message", "skill"]])))
    parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/workbook.xml"] = b'<!DOCTYPE a [<!ENTITY b "c">]>' + parts["xl/workbook.xml"]
    assert "XML entities" in refusal(table, zip_of(parts))


@pytest.mark.parametrize("blank", [" ", "\n", "\r"])
def test_long_runs_of_white_space_are_read(blank):
    """A pattern that retried from each of them would not finish."""
    gap = blank * 200_000
    text = f'message,skill,params,history\nhi,开发票,"link=a{gap}b","user: c{gap}d"'
    [(_, case)] = table(" " * 100_000 + text).cases
    assert case.params == {"link": f"a{gap}b"}
    assert case.conversation.messages[0].content == f"c{gap}d"
