"""Files that are not Unicode: the guess, what is said of it, and naming another."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills_app.core.finding import BadInput
from skills_app.formats.text import Decoder, Reading, decode, known_encoding
from tests.support.samples import cases_in, failure, run, workbook_of, write

ENGLISH = "".join(f"Where is my order {n},order\r\n" for n in range(2000))
SAID = {
    "gbk": "我的快递到哪里了",
    "big5": "請問我的訂單什麼時候出貨",
    "shift_jis": "注文した商品がまだ届きません",
    "euc_kr": "주문한 상품이 아직 안 왔어요",
    "cp1250": "Proszę o zwrot pieniędzy za przesyłkę",
    "cp1251": "Где моя посылка",
    "cp1252": "Ma commande n’est pas arrivée",
    "cp1253": "Πού είναι η παραγγελία μου",
    "cp1254": "Siparişim hâlâ gelmedi ve kargo takılı kaldı",
}
SKILLS = "router: {embedder: none}\nskills: [{name: order, description: 我的快递到哪里了}]"


@pytest.mark.parametrize("before", ["", ENGLISH], ids=["alone", "among English"])
@pytest.mark.parametrize("encoding", SAID)
def test_one_row_is_read_in_its_own_encoding_and_shown(encoding, before):
    row, readings = f"{SAID[encoding]},order", []
    text = f"message,skill\r\n{before}{row}\r\n"
    assert Decoder(tell=readings.append).text("c.csv", text.encode(encoding)) == text
    [reading] = readings
    assert reading == Reading("c.csv", reading.encoding, text.count("\n"), row)
    assert row.encode(encoding).decode(reading.encoding) == row


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.text("ab ,\r\n\t上不中😊ਊਸമé", min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["", "gbk"]),
)
def test_unicode_is_read_as_such_and_without_a_word(text, saved, named):
    readings = []
    assert Decoder(named, readings.append).text("a", text.encode(saved)) == text
    assert readings == []


def test_the_line_that_is_shown_is_short_and_safe_to_print():
    readings = []
    Decoder("cp1252", readings.append).text("a", b"x" * 999 + b"\x1b[2J caf\xe9" + b"y" * 999)
    assert "[2J café" in readings[0].sample and readings[0].sample.isprintable()
    assert len(readings[0].sample) < 200


@pytest.mark.parametrize("name", ["klingon", "hex", "rot13", "punycode", "undefined", "a\0", " "])
def test_a_name_that_is_no_encoding_is_refused(name):
    with pytest.raises(BadInput, match="encoding_unknown"):
        known_encoding(name)


def test_what_is_not_text_is_refused():
    with pytest.raises(BadInput, match="file_not_text"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff")


@pytest.mark.parametrize(
    "command",
    [
        "lint S --json",
        "convert S",
        "import_skills S --dry-run",
        "import_skills U --cases C --dry-run",
        "evaluate U --cases C --json",
        "compare U S --cases C --json",
        "explain L",
    ],
)
def test_every_command_says_what_it_assumed_and_takes_another(db, tmp_path, command):
    call = {"messages": [{"role": "user", "content": SAID["gbk"]}], "arguments": {}}
    texts = {"S.yaml": SKILLS, "C.csv": f"message,skill\n{SAID['gbk']},order"}
    texts["L.jsonl"] = json.dumps(call, ensure_ascii=False)
    write(tmp_path, {name: text.encode("gbk") for name, text in texts.items()} | {"U.yml": SKILLS})
    words = [next(tmp_path.glob(f"{word}.*"), word) for word in command.split()]

    out, err = run(*words)
    assert "gb18030" in err and SAID["gbk"] in err and "gb18030" not in out
    _, err = run(*words, "--encoding", "latin-1")
    assert SAID["gbk"].encode("gbk").decode("latin-1") in err
    assert "klingon" in failure(*words, "--encoding", "klingon")
    assert "cannot be read as utf-8" in failure(*words, "--encoding", "UTF8")


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"message": "Late \ud83d", "skill": "none"}),
        workbook_of([["message", "skill"], ["Late _xD83D_", "none"]]),
    ],
    ids=["JSON", "workbook"],
)
def test_a_message_cut_in_the_middle_of_an_emoji_is_taken(content):
    assert [case.message for case in cases_in(content)] == ["Late \ufffd"]
