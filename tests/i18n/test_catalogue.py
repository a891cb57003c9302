"""When one of these fails, run `python manage.py translate`. See docs/translating.md."""

import os
import re
import shutil

import polib
import pytest
from django.core.management import CommandError, call_command

from tests.i18n.catalogue import CATALOGUE, PLACEHOLDER, ROOT, texts

HAN = "[\u4e00-\u9fff]"


def faults(catalogue):
    def fault(entry):
        if entry.fuzzy or not all(texts(entry)):
            return "untranslated"
        wanted = sorted(PLACEHOLDER.findall(entry.msgid_plural or entry.msgid))
        if any(sorted(PLACEHOLDER.findall(text)) != wanted for text in texts(entry)):
            return "other placeholders or links"
        return None

    return {entry.msgid: fault(entry) for entry in catalogue if fault(entry)}


@pytest.fixture
def checkout(tmp_path, settings, monkeypatch):
    if not shutil.which("xgettext") and not os.environ.get("CI"):
        pytest.skip("GNU gettext is not installed")
    (tmp_path / "templates").mkdir()
    shutil.copytree(ROOT / "console/locale", tmp_path / "console/locale")
    settings.LOCALE_PATHS = [tmp_path / "console/locale"]
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_every_message_in_the_source_is_translated_with_its_placeholders(checkout):
    for folder in ("console", "skills_app", "templates"):
        skipped = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, checkout / folder, ignore=skipped, dirs_exist_ok=True)
    call_command("translate")
    assert faults(polib.pofile(checkout / CATALOGUE)) == {}


def test_a_new_message_is_listed_and_counts_as_missing(checkout, capsys):
    (checkout / "templates/new.html").write_text('{% translate "Home" %}{% translate "Homes" %}')
    call_command("translate")
    assert 'msgid "Homes"' in capsys.readouterr().out
    assert faults(polib.pofile(checkout / CATALOGUE)) == {"Homes": "untranslated"}


def test_the_command_writes_only_in_a_checkout(checkout, monkeypatch):
    monkeypatch.chdir(checkout / "templates")
    with pytest.raises(CommandError, match="top of a checkout"):
        call_command("translate")


def test_the_compiled_catalogue_says_what_its_source_says():
    def said(entries):
        return {(entry.msgctxt, entry.msgid): texts(entry) for entry in entries}

    source = polib.pofile(ROOT / CATALOGUE)
    compiled = polib.mofile(str((ROOT / CATALOGUE).with_suffix(".mo")))
    assert said(compiled) == said(source.translated_entries())


def test_chinese_has_full_width_punctuation_and_spaces_around_latin():
    cramped = re.compile(rf"{HAN}[A-Za-z\d,.;:?!(]|[A-Za-z\d,;:?!)]{HAN}|{HAN}%(\(\w+\))?d")
    written = [text for entry in polib.pofile(ROOT / CATALOGUE) for text in texts(entry)]
    assert [text for text in written if cramped.search(text)] == []
