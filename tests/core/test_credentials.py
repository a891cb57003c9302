"""The keys here are put together as the tests run, so that no scanner takes them for real."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills_app.core.lint.credentials import BLANK, secret_line, secrets_in, without_secrets
from skills_app.core.lint.secrets import held_secrets
from skills_app.core.skill import Definition, Example
from skills_app.formats.archives import zipped
from tests.support.credentials import KEY, drawn, pem


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Call with {}.", KEY),
        ("请用{}调用", "ghp_" + drawn(36)),
        ("id={}", "AKIA" + drawn(16, letters="ABCDEFG234567")),
        ("{}", "xoxb-1234-" + drawn(24)),
        ("postgres://shop:{}@db.internal/shop", "w1nter-Sun"),
        ("export DB_PASSWORD='{}'", "Tr0ub4dor&3"),
        ('{{"client_secret": "{}"}}', drawn(32, letters="0123456789abcdef")),
        ("**API key:** `{}`", drawn(24)),
        ("The password is {}.", "Summer2024!"),
        ("密码：{}，不要外传", "hunter2hunter2"),
        ("curl -H 'Authorization: Bearer {}'", drawn(30)),
        ("https://oapi.dingtalk.com/robot/send?access_token={}", drawn(64)),
        ("https://hooks.slack.com/services/T01/B02/{}", drawn(24)),
    ],
)
def test_a_secret_is_blanked_and_its_surroundings_stay(text, value):
    assert without_secrets(text.format(value)) == text.format(BLANK)


@pytest.mark.parametrize(
    "text",
    [
        pem(),
        pem("OPENSSH PRIVATE KEY").replace("\n", "\r\n"),
        pem("PRIVATE KEY").replace("\n", "\\n"),
        pem("EC PRIVATE KEY").replace("\n", "\n    "),
        pem(heading="Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n"),
    ],
)
def test_a_private_key_is_blanked_to_its_last_line(text):
    left = without_secrets(text)
    assert not any(drawn(6, seed) in left for seed in (1, 2, 3)) and "-----END" in left


@pytest.mark.parametrize(
    "text",
    [
        "OPENAI_API_KEY=sk-...",
        "OPENAI_API_KEY=sk-" + "x" * 40,
        "api_key: YOUR_KEY, token: <your-token-1>, password: ${DB_PASSWORD_2}",
        "api_key = os.environ['SHOP_KEY_2']; token = get_token2(); secret = settings.oauth2_secret",
        "AWS_ACCESS_KEY_ID=AKIAIOSFODNN7EXAMPLE",
        "postgres://user:password@localhost:5432/db and redis://:{password}@host",
        "next_page_token: " + drawn(30),
        "![coverage](https://codecov.io/badge.svg?token=" + drawn(10) + ")",
        "Ask for the task-identifier-of-2024-and-later, or see sk-learn-in-30-days-for-all.",
        "If the file starts with -----BEGIN RSA PRIVATE KEY----- it is a key.",
        "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC...\n",
        "The password is 8-character minimum, such as password: P@ssw0rd123",
        pem("PUBLIC KEY"),
        pem("CERTIFICATE"),
    ],
)
def test_a_look_alike_is_left_alone(text):
    assert list(secrets_in(text)) == []


@pytest.mark.parametrize(
    ("path", "data", "line"),
    [
        (".env", b"A=b", 0),
        ("config/.ENV.production", b"A=b", 0),
        ("keys/id_ed25519", b"abc", 0),
        ("tls/server.key", b"\x30\x82", 0),
        ("backup.zip", zipped({"app/.env": b"A=b"}), 0),
        ("notes.docx", zipped({"word/document.xml": KEY.encode()}), 0),
        ("run.ps1", f"# Calls it.\n$key = '{KEY}'".encode("utf-16"), 2),
        (".env.example", f"KEY={KEY}".encode(), 1),
        ("innocent.txt", pem().encode(), 2),
        (".env.example", b"API_KEY=your-key-here\nPASSWORD=", None),
        ("id_rsa.pub", b"ssh-rsa " + drawn(300).encode(), None),
        ("talk.key", zipped({"Index/Slide.iwa": b"Hello"}), None),
        ("docs/secrets.md", b"Keep them out of git.", None),
        ("broken.zip", b"PK\x03\x04 and no more", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_judged_by_name_and_by_content(path, data, line):
    assert secret_line(path, data) == line


def test_an_example_may_make_up_a_password_but_not_hold_a_key():
    def places(**fields):
        return [held.place for held in held_secrets(Definition(**fields))]

    assert places(examples=[Example(user="My password is Summer2024!")]) == []
    assert places(examples=[Example(user=f"Use {KEY}")]) == ["examples"]
    schema = {"properties": {"api_key": {"type": "string", "default": drawn(16)}}}
    assert places(parameters=schema) == ["parameters"]


PIECES = [KEY, pem(), "password: ", "://a:", "@h", "bearer ", drawn(12), " ", "\n", "İ", "密码是"]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_whatever_is_found_is_in_the_text_and_is_gone_once_blanked(text):
    blanked = without_secrets(text)
    assert all(value in text and value not in blanked for value in secrets_in(text))
