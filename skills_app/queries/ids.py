"""Senders' ids for traces, conversations and customers, which may hold personal data."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from django.db.models.functions import Length
from django.utils.crypto import salted_hmac

from skills_app.analysis.masking import HIDDEN, mask_id
from skills_app.models import Trace

_FILTERS = ("id", "conversation_id", "user_id")


def shown_id(sent: str) -> str:
    """An id as pages and the API show it.

    Masked, and then with a tag that tells it from others that look the same.
    """
    hidden = mask_id(sent)
    return sent if hidden == sent else f"{hidden}~{_tag(sent)}"


def sent_id(column: str, given: str) -> str:
    """The id in this column of the traces that is shown as `given`, or else `given` itself."""
    hidden, _mark, tag = given.rpartition("~")
    if HIDDEN not in hidden:
        return given
    start, *_between, end = hidden.split(HIDDEN)
    alike = Trace.objects.alias(length=Length(column)).filter(
        length=len(hidden), **{f"{column}__startswith": start, f"{column}__endswith": end}
    )
    ids = alike.order_by().values_list(column, flat=True).distinct()
    return next((each for each in ids if _tag(each) == tag), given)


def with_ids_shown(url: str) -> str:
    """A link to the same traces, with no personal data in the ids that it filters by."""
    parts = urlsplit(url)
    query = parse_qsl(parts.query, keep_blank_values=True)
    shown = [
        (name, shown_id(value.strip()) if name in _FILTERS and HIDDEN not in value else value)
        for name, value in query
    ]
    return url if shown == query else parts._replace(query=urlencode(shown)).geturl()


def _tag(sent: str) -> str:
    # Keyed, since phone numbers are few enough to try them all. Letters, so that it is no number.
    digest = salted_hmac("shown id", sent, algorithm="sha256").digest()
    return "".join(chr(ord("a") + byte % 26) for byte in digest[:8])
