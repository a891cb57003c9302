"""An OpenAI-compatible server: how to reach it, and what its failures mean."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import SecretStr

from skills_app.core.finding import Finding, ProviderError
from skills_app.core.record import Record

if TYPE_CHECKING:
    import openai

# Given no key, the client would send this server whatever is in OPENAI_API_KEY.
_NO_KEY = "no-key"
_CONNECT_SECONDS = 10
_LONGEST_MESSAGE = 400


class ModelServer(Record):
    base_url: str
    api_key: SecretStr = SecretStr("")
    timeout: float = 60
    retries: int = 2

    @property
    def key(self) -> str:
        return self.api_key.get_secret_value().strip()


def open_client(server: ModelServer) -> "openai.OpenAI":
    import openai

    if not _is_address(server.base_url):
        raise ProviderError(Finding.of("server_bad_address"))
    if not (server.key.isascii() and server.key.isprintable()):
        raise ProviderError(Finding.of("server_key_malformed"))
    return openai.OpenAI(
        base_url=server.base_url,
        api_key=server.key or _NO_KEY,
        timeout=openai.Timeout(server.timeout, connect=min(server.timeout, _CONNECT_SECONDS)),
        max_retries=server.retries,
    )


@contextmanager
def provider_errors(server: ModelServer, model: str) -> Iterator[None]:
    """Turns the client's exceptions into `ProviderError`."""
    import openai

    # Never chained: a server's answer may quote the key, and tracebacks end up in logs.
    try:
        yield
    except openai.APITimeoutError:
        raise ProviderError(Finding.of("server_timeout", seconds=f"{server.timeout:g}")) from None
    except openai.APIConnectionError:
        raise ProviderError(Finding.of("server_unreachable")) from None
    except openai.APIStatusError as error:
        raise ProviderError(explain(server, model, error.status_code, error.body)) from None
    except (openai.APIError, ValueError):
        raise ProviderError(Finding.of("server_not_a_model")) from None


def explain(server: ModelServer, model: str, status: int, error: object) -> Finding:
    """What a refusal means, from its status and the `error` member of its body."""
    details = error if isinstance(error, dict) else {"message": error}
    message = " ".join(str(details.get("message") or details.get("detail") or "").split())
    if server.key:
        message = message.replace(server.key, "***")
    is_page = message.startswith("<")
    message = "" if is_page else message[:_LONGEST_MESSAGE]
    codes = (details.get("code"), details.get("type"))
    if status == 402 or "insufficient_quota" in codes:
        return Finding.of("server_out_of_quota")
    if "model_not_found" in codes or (status == 404 and "model" in message.lower()):
        return Finding.of("server_unknown_model", model=model)
    if status in (401, 403):
        return Finding.of("server_key_refused")
    if status == 429:
        return Finding.of("server_rate_limited")
    if status >= 500 or status == 408:
        return Finding.of("server_failed", status=status, message=message)
    if status in (404, 405) or is_page:
        return Finding.of("server_not_a_model")
    return Finding.of("chat_rejected", message=message or str(status))


def _is_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        well_formed = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(well_formed) and text.isprintable() and " " not in text
