"""Secrets in files that are not UTF-8 text."""

import gzip
import io
import tarfile

import pytest
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from skills_app.core.lint.credentials import secret_line

PASSWORD = "Zx81" + "kqLm42"


def tar_of(name, content):
    with io.BytesIO() as file:
        with tarfile.open(fileobj=file, mode="w:gz") as tar:
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
        return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        f"说明\n密码：{PASSWORD}".encode("gbk"),
        f"密碼：{PASSWORD}".encode("big5"),
        f"<password>{PASSWORD}</password>".encode(),
        f"curl -u admin:{PASSWORD} example.com".encode(),
        gzip.compress(f"password={PASSWORD}".encode(), mtime=0),
        tar_of("conf/.env", b"A=1"),
    ],
    ids=["gbk", "big5", "xml", "curl", "gzip", "tar"],
)
def test_a_secret_is_found(data):
    assert secret_line("notes", data) is not None


def test_a_private_key_in_der_is_secret_and_its_public_half_is_not():
    for key in (rsa.generate_private_key(65537, 1024), ec.generate_private_key(ec.SECP256R1())):
        for form in (forms.PrivateFormat.PKCS8, forms.PrivateFormat.TraditionalOpenSSL):
            private = key.private_bytes(forms.Encoding.DER, form, forms.NoEncryption())
            assert secret_line("server.der", private) == 0
        public = key.public_key().public_bytes(
            forms.Encoding.DER, forms.PublicFormat.SubjectPublicKeyInfo
        )
        assert secret_line("server.der", public) is None


def test_a_harmless_archive_is_not():
    assert secret_line("docs.tar.gz", tar_of("readme.txt", b"<password>YOURS</password>")) is None
