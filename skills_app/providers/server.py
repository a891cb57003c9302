"""An OpenAI-compatible server: how to reach it, and what its failures mean in plain words."""

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import SecretStr

from skills_app.core.finding import Finding, ProviderError
from skills_app.core.record import Record
from skills_app.core.text import storable

if TYPE_CHECKING:
    from openai import OpenAI, OpenAIError

OPENAI_URL = "https://api.openai.com/v1"
_CONNECT_SECONDS = 5
_DETAIL_LENGTH = 300


class ModelServer(Record):
    base_url: str
    api_key: SecretStr = SecretStr("")
    timeout: float = 60
    retries: int = 2

    @property
    def key(self) -> str:
        return self.api_key.get_secret_value().strip()

    @property
    def address(self) -> str:
        """For messages and caches: without any password or query that the URL holds."""
        url = urlsplit(self.base_url.strip())
        return f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path.rstrip('/')}"

    def quote(self, said: object) -> str:
        """The server's own words, made short and safe to store: some servers echo the key."""
        text = str(said).replace(self.key, "***") if self.key else str(said)
        return " ".join(storable(text).split())[:_DETAIL_LENGTH]


def open_client(server: ModelServer) -> "OpenAI":
    """The client backs off and retries by itself on time-outs, 429 and 5xx."""
    import openai

    if not is_web_address(server.base_url.strip()):
        raise ProviderError(Finding.of("server_bad_address"))
    if not (server.key.isascii() and server.key.isprintable()):
        raise ProviderError(Finding.of("server_bad_key"))
    return openai.OpenAI(
        base_url=server.base_url.strip(),
        # Given no key, the client would send OPENAI_API_KEY to whichever server this is.
        api_key=server.key or "no-key",
        timeout=openai.Timeout(server.timeout, connect=min(server.timeout, _CONNECT_SECONDS)),
        max_retries=server.retries,
    )


def explain_failure(error: "OpenAIError", server: ModelServer, model: str) -> Finding:
    import openai

    address = server.address
    if isinstance(error, openai.APITimeoutError):
        return Finding.of("server_timeout", address=address, seconds=f"{server.timeout:g}")
    if isinstance(error, openai.APIConnectionError):
        return Finding.of("server_unreachable", address=address)
    if not isinstance(error, openai.APIStatusError):
        return Finding.of("server_not_a_model", address=address)
    status, body = error.status_code, error.body
    said = server.quote(body.get("message") or body if isinstance(body, dict) else body or "")
    if status in (401, 403):
        return Finding.of("server_key_refused", address=address)
    if status == 402 or error.code in ("insufficient_quota", "Arrearage"):
        return Finding.of("server_out_of_quota", address=address)
    if status == 429:
        return Finding.of("server_rate_limit", address=address)
    if status >= 500 or status == 408:
        detail = said if isinstance(body, dict) else error.response.reason_phrase
        return Finding.of("server_failed", address=address, status=status, detail=detail)
    if error.code == "model_not_found" or (status == 404 and model in said and "model" in said):
        return Finding.of("server_model_unknown", address=address, model=model)
    if status in (404, 405) or "html" in error.response.headers.get("content-type", ""):
        return Finding.of("server_not_a_model", address=address)
    return Finding.of("server_refused", detail=said or status)


def is_web_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
