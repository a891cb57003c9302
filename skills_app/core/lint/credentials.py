"""Telling a key or a password from what only looks like one, in text and in files."""

import gzip
import re
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import islice
from pathlib import PureWindowsPath

# Takes a withdrawn secret's place in text.
BLANK = "[withdrawn]"
# Takes a file's place in a stored upload, and is found where the secret was.
STAND_IN = "[a secret was left out here]"

# Each begins with a literal, which the regex engine can skip ahead to.
_ISSUED = [
    re.compile(rf"{start}(?<![A-Za-z0-9]{start}){rest}", re.ASCII)
    for start, rest in {
        "sk": r"c?[-_](?=[\w-]{0,60}?(?:\d[^\W_]{11}|[^\W_]{11}\d|[^\W_]{24}))[\w-]{20,}",
        "rk_": r"(?:live|test)_\w{20,}",
        "gh": r"[pousr]_[A-Za-z0-9]{30,}",
        "github_pat_": r"\w{30,}",
        "glpat-": r"[\w-]{20,}",
        "xox": r"[abeprs]-\d[\w-]{18,}",
        "xapp-": r"\d[\w-]{18,}",
        "AKIA": r"[0-9A-Z]{16}\b",
        "ASIA": r"(?=[A-Z]{0,15}\d)[0-9A-Z]{16}\b",
        "LTAI": r"[A-Za-z0-9]{12,20}\b",
        "AKID": r"[A-Za-z0-9]{32}\b",
        "AIza": r"[\w-]{30,}",
        "GOCSPX-": r"[\w-]{24,}",
        r"ya29\.": r"[\w-]{40,}",
        "hf_": r"[A-Za-z0-9]{34,}",
        "gsk_": r"[A-Za-z0-9]{40,}",
        "xai-": r"[A-Za-z0-9]{60,}",
        "npm_": r"[A-Za-z0-9]{36,}",
        "pypi-": r"AgE[\w-]{50,}",
        "whsec_": r"[A-Za-z0-9+/=]{24,}",
        "shp": r"(?:at|ss|ca)_[0-9a-f]{32}",
        r"SG\.": r"[\w-]{20,24}\.[\w-]{40,}",
        "AGE-SECRET-KEY-": r"1[0-9A-Z]{58}",
        "eyJ": r"[\w-]{10,500}\.eyJ[\w-]{10,5000}\.[\w-]{20,}",
    }.items()
]
# The secret is each one's group. Whoever knows a chat bot's address can write to the chat.
_WITHIN = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:\s|\\[nr]|[\"',+]|[A-Z][\w-]{1,20}: [^\n\\]{1,100}+){1,200}+"
        r"([A-Za-z0-9+/]{16}(?:[A-Za-z0-9+/=]++|(?:\s|\\[nr])++"
        r"(?=[A-Za-z0-9+/=]{16}|[A-Za-z0-9+/=]++(?:\s|\\[nr])*+-----))*+)",
        r"Private-Lines: \d+\s+([A-Za-z0-9+/=\r\n]{20,})(?=\nPrivate-MAC)",
        r"hooks\.slack\.com/services/T\w+/B\w+/([A-Za-z0-9]{20,})",
        r"/open-apis/bot/v2/hook/([0-9a-f-]{36})",
    )
]
_IN_ADDRESS = re.compile(r"://[\w.%+-]{0,100}:([^\s/@,'\"`<>{}\[\]()]{6,200})@[\w\[]")
_IN_COMMAND = re.compile(r" (?:-u|--user)[ =][\"']?[\w.@+-]{1,100}:([^\s\"'`<>{}]{6,200})")
# A private key in DER opens with its version, and then a number, an algorithm or the key itself.
_DER_KEY = re.compile(
    rb"\x30(?:[\0-\x7f]|\x81.|\x82..)\x02\x01(?:\0[\x02\x30]|\x01\x04)", re.DOTALL
)
_LABELS = re.compile(
    r"(?:(?:api|access|secret|private|account|app|auth|signing|encryption|subscription)[ _-]?key"
    r"|secret|token|pass(?:word|wd|phrase)|_pass|pwd|密码|密碼|金鑰|密钥|秘钥|口令|令牌)"
    r"[\"'`*]{0,3}[ \t]{0,20}(?:[:=：>]|is:? |是|为)[*]{0,2}[ \t]{0,20}[\"'`“]?"
    r"|bearer |authorization[\"']?: [\"']?(?:basic|token) "
)
# The same labels as Windows saves them, in simplified and in traditional Chinese.
_LOCAL_LABELS = [
    (word + joint).encode(encoding)
    for encoding, words in (("gbk", "密码 密钥 秘钥 口令 令牌"), ("big5", "密碼 金鑰"))
    for word in words.split()
    for joint in "：:=是"
]
_VALUE = re.compile(r"[\w+/!@#$%^&*~.=-]{8,500}+(?![(\[{…]|<(?!/))", re.ASCII)
# Tokens that mark a place in a list, stop a repeat or show a badge, and grant nothing.
_NO_CREDENTIAL = re.compile(
    r"(?:page|next|sync|cursor|continuation|pagination|idempotency|request|client|public|csrf"
    r"|xsrf|key)[ _-]?$|\.svg\?$"
)
_PLACEHOLDER = re.compile(
    r"x{4}|X{4}|0{8}|\*{3}|\.{3}|#{3}|^\$|^%|^abc123(?:def|xyz)\w{0,3}$"
    # The token that jwt.io shows, and manuals copy.
    r"|\.eyJzdWIiOiIxMjM0NTY3ODkw"
    r"|(?i:your|example|sample|placeholder|change[_-]?(?:me|this)|replace|redacted|dummy|insert"
    r"|[_-]here\b)"
)
# What people write where any password would do.
_STOCK = re.compile(
    r"(?i)(?:my|new|old|some|test|strong|secure|super|top|very|user|the|a|[_-])*+"
    r"(?:p[a@][s$]{2}(?:w[o0]?r?d)?|s[e3]cr[e3]t|token|(?:api|access)?[_-]?(?:key|token)|abc\w{0,3}?"
    r"|admin|qwerty)?[_@-]?(?:0?1(?:2(?:3(?:4(?:5(?:6(?:7(?:8(?:90?)?)?)?)?)?)?)?)?|456|\d)?[!.]?"
)
# A name in code, a path, a version or a coin's address.
_NAME = re.compile(
    r"[A-Za-z_]\w{0,30}(?:\.[A-Za-z_]\w{0,30})+|[~.]{0,2}/[a-z_.].*|0x[0-9a-fA-F]+|[A-Za-z_]+=.+"
    r"|_*(?:[a-z]+\d{0,3}|\d{1,3})(?:[_/-]+(?:[a-z]+\d{0,3}|\d{1,3}))+"
    r"|_*[A-Z]+\d{0,3}(?:_+(?:[A-Z]+\d{0,3}|\d{1,3}))+"
    r"|[A-Z]?[a-z]{2,}\d*(?:[A-Z][a-z]{2,}){2,8}|[a-z]{2,}(?:[A-Z][a-z]{2,}){1,8}\d"
)
_LONG = 20
# So much of an archive is looked into, however much it unpacks to.
_PACKED_FILES, _PACKED_BYTES = 200, 100_000

_SECRET_NAME = re.compile(
    r"\.env(?:rc|[._-].*)?|.*\.env|id_(?:rsa|dsa|ecdsa|ed25519)(?:[_.-].*)?"
    r"|[._]netrc|\.pgpass|\.pypirc|\.htpasswd|\.git-credentials|\.s3cfg|\.vault[_-](?:token|pass)"
    r"|\.?(?:secrets?|credentials)(?:\.(?:json|ya?ml|toml|ini|txt))?|client_secrets?.*\.json"
    r"|kubeconfig|.*\.(?:key|p8|p12|pfx|jks|keystore|ppk|kdbx|keytab|tfstate)"
)
_HARMLESS_NAME = re.compile(
    r"(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|defaults?|schema|pub|public|md)(?:$|[._-])"
)
# Keynote's slides and public keys are both kept in files that end in .key.
_NO_PRIVATE_KEY = re.compile(
    rb"PK\x03\x04|\s*(?:-----BEGIN [A-Z ]*(?:PUBLIC KEY|CERTIFICATE)|ssh-)"
)


def secrets_in(text: str, *, is_sample: bool = False) -> Iterator[str]:
    """Each key or password. A sample's short passwords are taken to be made up."""
    for pattern in (*_ISSUED, *_WITHIN):
        for match in pattern.finditer(text):
            value = match[pattern.groups]
            if not (_is_placeholder(value) or text.startswith(("...", "…"), match.end())):
                yield value
    for value in (*_IN_ADDRESS.findall(text), *_IN_COMMAND.findall(text), *_labelled(text)):
        if _is_chosen(value) and not (is_sample and len(value) < _LONG):
            yield value


def without_secrets(text: str) -> str:
    for value in set(secrets_in(text)):
        text = text.replace(value, BLANK)
    return text


def has_secret_name(path: str) -> bool:
    name = PureWindowsPath(path).name.lower()
    return bool(_SECRET_NAME.fullmatch(name)) and not _HARMLESS_NAME.search(name)


def secret_line(path: str, data: bytes) -> int | None:
    """The line of a file's first secret, 0 if it is secret as a whole, or None if it has none."""
    is_other_kind = path.lower().endswith(".key") and _NO_PRIVATE_KEY.match(data)
    if has_secret_name(path) and data and not is_other_kind:
        return 0
    if _DER_KEY.match(data) or _packs_a_secret(data):
        return 0
    text = searchable(data)
    found = STAND_IN if text.lstrip("\n") == STAND_IN else next(secrets_in(text), "")
    return text.count("\n", 0, text.index(found)) + 1 if found else None


def searchable(data: bytes) -> str:
    """Any file's ASCII, which is what keys are written in, and its Chinese labels.

    UTF-16 only puts NULs between the ASCII.
    """
    for label in _LOCAL_LABELS:
        data = data.replace(label, "密码：".encode())
    return data.replace(b"\0", b"").decode(errors="replace")


def _packs_a_secret(data: bytes) -> bool:
    # Each way of being damaged or locked has an error of its own, and such a file tells nothing.
    with suppress(Exception):
        for name, start in islice(_packed(data), _PACKED_FILES):
            if has_secret_name(name) or _DER_KEY.match(start) or any(secrets_in(searchable(start))):
                return True
    return False


def _packed(data: bytes) -> Iterator[tuple[str, bytes]]:
    """The name and the start of each file in a zip, a tar or a gzip. Other data has none."""
    if data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(BytesIO(data)) as archive:
            files = [each for each in archive.infolist() if not each.is_dir()]
            for each in sorted(files, key=lambda each: not has_secret_name(each.filename)):
                # Python unpacks the other methods whole, however little is asked for.
                is_safe = each.compress_type == zipfile.ZIP_DEFLATED and not each.flag_bits & 1
                yield each.filename, archive.open(each).read(_PACKED_BYTES) if is_safe else b""
    elif data.startswith(b"\x1f\x8b"):
        unpacked = gzip.GzipFile(fileobj=BytesIO(data)).read(_PACKED_FILES * _PACKED_BYTES)
        yield "", unpacked[:_PACKED_BYTES]
        yield from _packed(unpacked) if unpacked[257:262] == b"ustar" else ()
    elif data[257:262] == b"ustar":
        with tarfile.open(fileobj=BytesIO(data), mode="r:") as tar:
            for member in filter(tarfile.TarInfo.isfile, tar):
                yield (
                    member.name,
                    data[(at := member.offset_data) : at + min(member.size, _PACKED_BYTES)],
                )


def _labelled(text: str) -> Iterator[str]:
    # Lowered first, since ignoring case is several times slower. Only İ would change length.
    lower = text.replace("İ", "I").lower()
    for label in _LABELS.finditer(lower):
        is_other = label[0].startswith("token") and _NO_CREDENTIAL.search(
            lower[max(label.start() - 14, 0) : label.start()]
        )
        if not is_other and (value := _VALUE.match(text, label.end())):
            yield value[0] if value[0].endswith("...") else value[0].rstrip(".*")


def _is_placeholder(value: str) -> bool:
    # In a whole private key, a few letters would spell such a word by chance.
    return bool(_PLACEHOLDER.search(value[:70]))


def _is_chosen(value: str) -> bool:
    """Whether it mixes letters and digits as people and programs do, and names nothing else."""
    is_mixed = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    is_other = _PLACEHOLDER.search(value) or _STOCK.fullmatch(value) or _NAME.fullmatch(value)
    return bool(is_mixed and not is_other)
