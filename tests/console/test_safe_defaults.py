"""The documented set-up is safe as it comes, and keeps its secrets."""

import os
import stat
import subprocess
import sys

import httpx2
import pytest

from tests.support.served import MANAGE

PUBLIC = "https://skills.example.com"


def manage(home, *words, **variables):
    environment = os.environ | {"SKILL_CONSOLE_HOME": str(home)} | variables
    command = [sys.executable, MANAGE, *words]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.slow
def test_djangos_deployment_check_finds_nothing(tmp_path):
    done = manage(tmp_path, "check", "--deploy", "--fail-level=WARNING", SKILL_CONSOLE_URL=PUBLIC)
    assert done.stdout.strip() == "System check identified no issues (0 silenced).", done.stderr
    assert stat.S_IMODE((tmp_path / "secret-key").stat().st_mode) == 0o600


@pytest.mark.parametrize("address", ["skills.example.com", "https://example.com/console"])
@pytest.mark.slow
def test_an_address_that_cannot_work_is_refused_in_words(tmp_path, address):
    done = manage(tmp_path, "serve", SKILL_CONSOLE_URL=address)
    assert (done.returncode, done.stderr.strip()) == (2, f"Write SKILL_CONSOLE_URL like {PUBLIC}")


def test_behind_tls_cookies_are_secure_and_plain_http_is_sent_on(processes):
    console = processes.serve(SKILL_CONSOLE_URL=PUBLIC)
    proxied = {"Host": "skills.example.com", "X-Forwarded-Proto": "https"}
    with httpx2.Client(trust_env=False) as client:
        page = client.get(f"{console.url}/sign-in", headers=proxied)
        plain = client.get(f"{console.url}/sign-in")
        assert client.get(f"{console.url}/healthz").status_code == 200

    assert {"Secure", "HttpOnly"} <= set(page.headers["Set-Cookie"].split("; "))
    assert page.headers["Strict-Transport-Security"].startswith("max-age=15552000")
    assert (plain.status_code, plain.headers["Location"]) == (301, f"{PUBLIC}/sign-in")


@pytest.mark.parametrize("path", ["/sign-in", "/nowhere", "/api/v1/skills", "/static/icon.svg"])
def test_every_reply_forbids_what_is_inline_or_from_elsewhere(client, db, path):
    policy = client.get(path)["Content-Security-Policy"]
    sources = {source for rule in policy.split("; ") for source in rule.split()[1:]}
    assert "default-src 'none'" in policy
    assert sources == {"'none'", "'self'", "data:"}
