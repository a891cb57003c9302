import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

CALL = {
    "id": "first",
    "messages": [
        {"role": "user", "content": "A table in Leeds"},
        {"role": "assistant", "content": "How about Luigi's?"},
        {"role": "user", "content": "Yes, for three tomorrow"},
    ],
    "skill": "book_table",
    "parameters": {"type": "object", "properties": {"area": {"default": "indoors"}}},
    "arguments": {
        "city": "Leeds",
        "place": "Luigi's",
        "seats": 3,
        "day": "2025-03-13",
        "area": "indoors",
        "name": "Bertrand",
    },
    "today": "2025-03-12",
}


def explain(folder, *lines):
    path, out = folder / "calls.jsonl", StringIO()
    path.write_text("\n".join(e if isinstance(e, str) else json.dumps(e) for e in lines))
    call_command("explain", path, stdout=out)
    return list(map(json.loads, out.getvalue().splitlines()))


def test_each_call_gets_a_line_whatever_origins_it_claims(tmp_path):
    claiming = CALL | {"id": 2, "origins": {"name": "stated"}, "corrupted": False}
    origins = {
        "city": "earlier_turn",
        "place": "assistant",
        "seats": "stated",
        "day": "stated",
        "area": "default",
        "name": "inferred",
    }
    assert explain(tmp_path, CALL, "", claiming) == [
        {"id": "first", "origins": origins},
        {"id": 2, "origins": origins},
    ]


def test_a_relative_date_needs_the_conversations_date(tmp_path):
    assert explain(tmp_path, CALL | {"today": None})[0]["origins"]["day"] == "inferred"


@pytest.mark.parametrize(
    ("line", "cause"),
    [("{", "not valid JSON"), ("[]", "JSON object"), (CALL | {"messages": []}, "messages")],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(CommandError, match=rf"calls\.jsonl, line 2: .*{cause}") as caught:
        explain(tmp_path, CALL, line)
    assert caught.value.returncode == 2


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"absent\.jsonl"):
        call_command("explain", tmp_path / "absent.jsonl")
