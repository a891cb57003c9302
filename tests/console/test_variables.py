"""Settings mean what they say, and a broker behind TLS has to prove who it is."""

import shutil
import subprocess
import sys

import pytest

from tests.support.served import MANAGE, environment
from tests.support.services import free_port, running_redis

pytestmark = pytest.mark.slow


def evaluated(home, script, **variables):
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=MANAGE.parent,
        env=environment(home) | {"DJANGO_SETTINGS_MODULE": "console.settings"} | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_a_value_that_starts_with_a_dollar_is_taken_as_it_is(tmp_path):
    script = """from console.settings import *
print(SECRET_KEY, SOCIALACCOUNT_PROVIDERS["openid_connect"]["APP"]["secret"])"""
    printed = evaluated(
        tmp_path,
        script,
        SKILL_CONSOLE_SECRET_KEY="$ecret",
        SKILL_CONSOLE_OIDC_ISSUER="http://127.0.0.1:9",
        SKILL_CONSOLE_OIDC_CLIENT_ID="console",
        SKILL_CONSOLE_OIDC_CLIENT_SECRET="$SKILL_CONSOLE_HOME",
    )
    assert printed == "$ecret $SKILL_CONSOLE_HOME"


@pytest.fixture(scope="module")
def tls_redis(tmp_path_factory):
    """Its port, and the authority that signed its certificate, which names 127.0.0.1 alone."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
    for words in (
        "-subj /CN=authority -keyout ca.key -out ca.pem -addext keyUsage=keyCertSign",
        "-subj /CN=redis -keyout redis.key -out redis.pem -CA ca.pem -CAkey ca.key"
        " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ):
        subprocess.run(f"{request} {words}".split(), cwd=folder, check=True, capture_output=True)
    options = f"--tls-port {port} --tls-cert-file redis.pem --tls-key-file redis.key"
    with running_redis(folder, *options.split(), "--tls-auth-clients", "no"):
        yield port, folder / "ca.pem"


@pytest.mark.parametrize(
    ("host", "trusted_by", "fault"),
    [
        ("127.0.0.1", "nobody", "certificate verify failed"),
        ("127.0.0.1", "address", ""),
        ("127.0.0.1", "system", ""),
        ("localhost", "address", "mismatch"),
        ("localhost", "system", "mismatch"),
    ],
)
def test_rediss_checks_the_certificate_and_the_host(tls_redis, tmp_path, host, trusted_by, fault):
    port, authority = tls_redis
    query = f"?ssl_ca_certs={authority}" if trusted_by == "address" else ""
    script = """import django; django.setup()
from skills_app.management.background import broker_fault; print(broker_fault())"""
    system = {"SSL_CERT_FILE": str(authority)} if trusted_by == "system" else {}
    url = f"rediss://{host}:{port}/0{query}"
    said = evaluated(tmp_path, script, CELERY_BROKER_URL=url, **system)
    assert fault in said if fault else said == ""
