"""The strict reader gives back what the console wrote, as the reader of every dialect does."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skills_app.core.catalogue import Catalogue, RouterSettings
from skills_app.core.finding import BadInput
from skills_app.core.skill import Definition, Skill, Wording
from skills_app.formats.skills.one_file import read_one_file
from skills_app.formats.skills.release import release_yaml
from skills_app.runtime import ReleaseError
from skills_app.runtime.sources import FileSource
from skills_app.wire.release import read_release_yaml

TRACK = Skill(name="track", definition=Definition(wording=Wording(summary="Finds a parcel.")))
RELEASE = release_yaml(Catalogue(skills=(TRACK,)), 7)
EARLIER = sorted((Path(__file__).parents[1]).rglob("release-*.yaml"))

tricky = ["no", "null", "~", "true", "007", "1e3", "<<", "2026-01-02", "\n", "\0", "\x85", "退款🙂"]
texts = st.sampled_from(tricky) | st.text(st.characters(codec="utf-8"), max_size=4)
numbers = st.integers() | st.floats(allow_nan=False, allow_infinity=False)
values = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)
mappings = st.dictionaries(texts, values, max_size=2)
names = st.sampled_from(["track", "no", "007", "Gift-cards"])
# Other programs use these names for keys of other shapes, which are then kept as they are.
lists = st.lists(names, max_size=2) | st.lists(mappings, max_size=2)
steps = st.fixed_dictionaries({"skill": names}, optional={"arguments": mappings})
entries = st.fixed_dictionaries(
    {"name": names, "description": texts.map("Does {}".format)},
    optional={
        **dict.fromkeys(["title", "version", "owner", "group", "instructions"], texts),
        **dict.fromkeys(["tags", "dependencies", "exclusive_with"], lists),
        **dict.fromkeys(["priority", "result_limit", "returns", "level", "extra", "other"], values),
        **dict.fromkeys(["use_when", "not_for"], st.lists(texts, max_size=2)),
        "plain_description": texts,
        "permission": st.sampled_from(["read", "write", "sensitive"]),
        "parameters": values.map(lambda value: {"type": "object", "x-vendor": value}),
        "examples": st.lists(
            st.fixed_dictionaries({"user": texts}, optional={"params": mappings, "extra": values}),
            max_size=2,
        ),
        "negative_examples": st.lists(
            st.fixed_dictionaries({"user": texts}, optional={"instead": names, "params": mappings}),
            max_size=2,
        ),
        "error_replies": st.dictionaries(texts, texts, max_size=2),
        "steps": st.lists(steps | texts, max_size=2),
        "attachments": st.just([{"path": "run.py", "base64": "AP8="}]),
        "enabled": st.booleans(),
    },
)
routers = st.builds(
    RouterSettings,
    system_prompt=texts,
    request_fields=mappings,
    top_k=st.integers(min_value=0),
    min_score=st.floats(0, 1),
)


def exact(file):
    return json.dumps(file.catalogue.data()), file.number, file.digest


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(entries, min_size=1, max_size=2, unique_by=lambda entry: entry["name"]),
    routers,
    st.none() | st.integers(1, 999),
)
def test_any_release_is_read_as_it_was_written(written, router, number):
    imported = read_one_file(json.dumps(written).encode(), "skills.json").catalogue
    catalogue = imported.replace(router=router)
    content = release_yaml(catalogue, number, off=[TRACK.replace(name="off")])

    strict = read_release_yaml(content)

    assert strict == (catalogue, number, catalogue.digest)
    assert strict.matches_digest
    assert exact(strict) == exact(read_one_file(content, "release.yaml"))


def test_releases_of_the_first_version_are_read_whole():
    assert EARLIER
    for content in map(Path.read_bytes, EARLIER):
        assert read_release_yaml(content).matches_digest
        assert exact(read_release_yaml(content)) == exact(read_one_file(content, "release.yaml"))


def test_a_release_with_no_skills_is_read():
    assert read_release_yaml(release_yaml(Catalogue(), 2)) == (Catalogue(), 2, Catalogue().digest)


@pytest.mark.parametrize("more", [b"signed: 2031-01-02\n", b"name: x\ntools: [{name: y}]\n"])
def test_an_unknown_top_level_key_is_passed_over(more):
    assert read_release_yaml(RELEASE + more) == read_release_yaml(RELEASE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xff", "file_not_text"),
        (b"<html>Sign in</html>", "format_unknown"),
        (RELEASE.replace(b"format: 1", b"format: 2"), "format_unknown"),
        (RELEASE.replace(b'"track"', b"track"), "quoted"),
        (RELEASE.partition(b"  wording")[0], "wording"),
        (release_yaml(Catalogue(skills=(TRACK, TRACK)), 7), "same name"),
    ],
    ids=range(6),
)
def test_anything_else_is_refused_with_its_cause(content, cause):
    with pytest.raises(BadInput, match=cause):
        read_release_yaml(content)


def test_an_edited_file_is_taken_only_without_its_digest(tmp_path):
    path = tmp_path / "release.yaml"
    edited = RELEASE.replace(b'description: "Finds', b'description: "Loses')
    path.write_bytes(edited)
    with pytest.raises(ReleaseError, match="digest"):
        FileSource(path).fetch(None)

    path.write_bytes(edited.replace(b"digest:", b"#"))
    live = FileSource(path).fetch(None).live
    assert (live.number, live.catalogue.skills[0].definition.description) == (7, "Loses a parcel.")


def test_a_runtime_loads_a_release_without_formats_or_analysis(tmp_path):
    (tmp_path / "release.yaml").write_bytes(RELEASE)
    script = (
        "import pathlib, sys; from skills_app.runtime.sources import FileSource;"
        "FileSource(pathlib.Path(sys.argv[1])).fetch(None); print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, tmp_path / "release.yaml"]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert "skills_app.wire" in loaded
    assert not loaded & {"skills_app.formats", "skills_app.analysis"}
