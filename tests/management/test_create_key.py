import pytest
from django.core.management import CommandError

from skills_app.models import ApiKey, AuditEvent, User
from tests.support.caller import create_key


def test_a_key_works_for_a_runtime_by_default_and_is_not_stored(db, client):
    secret = create_key()
    headers = {"Authorization": f"Bearer {secret}"}
    assert client.get("/api/v1/skills", headers=headers).status_code == 200
    assert client.get("/api/v1/traces", headers=headers).status_code == 403
    assert ApiKey.objects.get().scopes == ["releases", "route", "send-traces"]
    assert secret not in str([*ApiKey.objects.values(), *AuditEvent.objects.values()])


def test_named_scopes_replace_the_default(db):
    create_key("--scope", "read-traces", "--scope", "route")
    assert ApiKey.objects.get().scopes == ["read-traces", "route"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--scope", "everything"], "invalid choice"),
        (["--scope", "manage"], "manage scope"),
        (["--user", "ann"], "manage scope"),
        (["--scope", "manage", "--user", "bob"], "Nobody signs in as bob"),
        (["--scope", "manage", "--user", "gone"], "Nobody signs in as gone"),
        (["--scope", "manage", "--user", "command line"], "Nobody signs in"),
    ],
)
def test_a_key_that_makes_no_sense_is_refused(db, options, said):
    User.objects.create(username="ann")
    User.objects.create(username="gone", is_active=False)
    with pytest.raises(CommandError, match=said):
        create_key(*options)
    assert not ApiKey.objects.exists()
