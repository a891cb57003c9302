"""The body of an OTLP/HTTP export, unpacked and decoded."""

import gzip
import json
import math
import zlib
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import islice
from typing import IO, TYPE_CHECKING, Any

from skills_app.core.finding import BadInput, Finding, bad_input
from skills_app.core.text import storable, storable_data
from skills_app.formats.otlp.span import Span, as_label, as_text
from skills_app.wire.limits import MEGABYTE, MOST_BYTES

if TYPE_CHECKING:
    from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
    from opentelemetry.proto.resource.v1.resource_pb2 import Resource
    from opentelemetry.proto.trace.v1 import trace_pb2

PROTOBUF = "application/x-protobuf"
JSON = "application/json"
MOST_SPANS = 20_000

_IDS = {"traceId": "trace_id", "spanId": "span_id", "parentSpanId": "parent_span_id"}


def read_request(stream: IO[bytes], content_type: str, encoding: str) -> list[Span | Finding]:
    """Each span, or why it cannot be read. Raises if the request as a whole cannot."""
    if content_type not in (PROTOBUF, JSON):
        raise bad_input("otlp_content_type")
    body = _within_limit(_unpacked(_within_limit(stream.read(MOST_BYTES + 1)), encoding))
    decode = _from_json if content_type == JSON else _from_protobuf
    spans = list(islice(decode(body), MOST_SPANS + 1))
    if len(spans) > MOST_SPANS:
        raise bad_input("otlp_too_many", most=MOST_SPANS)
    return spans


def _within_limit(body: bytes) -> bytes:
    if len(body) > MOST_BYTES:
        raise bad_input("otlp_too_big", most=MOST_BYTES // MEGABYTE)
    return body


def _unpacked(body: bytes, encoding: str) -> bytes:
    """Stops just past the limit, so that a small body cannot fill the memory."""
    try:
        match encoding.strip().lower():
            case "" | "identity":
                return body
            case "gzip":
                return gzip.GzipFile(fileobj=BytesIO(body)).read(MOST_BYTES + 1)
            case "deflate":
                inflater = zlib.decompressobj()
                unpacked = inflater.decompress(body, MOST_BYTES + 1)
                if not inflater.eof and len(unpacked) <= MOST_BYTES:
                    raise EOFError
                return unpacked
    except (OSError, EOFError, zlib.error) as error:
        raise bad_input("otlp_not_compressed", encoding=encoding) from error
    raise bad_input("otlp_encoding")


def _from_protobuf(body: bytes) -> Iterator[Span | Finding]:
    from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    try:
        request = ExportTraceServiceRequest.FromString(body)
    except DecodeError as error:
        raise bad_input("otlp_not_protobuf") from error
    for group in request.resource_spans:
        agent = _agent(group.resource)
        yield from (_span(span, agent) for scope in group.scope_spans for span in scope.spans)


def _from_json(body: bytes) -> Iterator[Span | Finding]:
    """Span by span, so that a wrong type in one does not lose the others."""
    from opentelemetry.proto.resource.v1.resource_pb2 import Resource

    try:
        request = json.loads(body or b"{}")
    except (ValueError, RecursionError) as error:
        raise bad_input("json_invalid", detail=getattr(error, "msg", str(error))) from error
    for group in _listed(request, "resourceSpans"):
        scopes = _listed(group, "scopeSpans")
        agent = _agent(_parsed(group.get("resource") or {}, Resource()))
        yield from (_json_span(span, agent) for scope in scopes for span in _listed(scope, "spans"))


def _listed(parent: Any, field: str) -> list[Any]:
    if not isinstance(parent, dict) or not isinstance(items := parent.get(field) or [], list):
        raise bad_input("otlp_not_listed", field=field)
    return items


def _json_span(written: Any, agent: str) -> Span | Finding:
    from opentelemetry.proto.trace.v1 import trace_pb2

    if not isinstance(written, dict):
        return Finding.of("otlp_bad_id")
    try:
        # OTLP writes ids in hex, which protobuf's own parser would take for base64.
        ids = {field: bytes.fromhex(written.pop(key, None) or "") for key, field in _IDS.items()}
    except (TypeError, ValueError):
        return Finding.of("otlp_bad_id")
    written.pop("links", None)
    try:
        span = _parsed(written, trace_pb2.Span())
    except BadInput as error:
        return error.problems[0].finding
    for field, value in ids.items():
        setattr(span, field, value)
    return _span(span, agent)


def _parsed(written: Any, message: Any) -> Any:
    from google.protobuf.json_format import ParseDict, ParseError  # type: ignore[import-untyped]

    try:
        return ParseDict(storable_data(written), message, ignore_unknown_fields=True)
    # The parser lets some of Python's own errors through.
    except (ParseError, TypeError, ValueError, OverflowError, SystemError, RecursionError) as error:
        detail = storable(str(error)[:300]).rstrip(".")
        raise bad_input("otlp_wrong_type", detail=detail) from error


def _agent(resource: "Resource") -> str:
    return as_label(_values(resource.attributes).get("service.name"))


def _span(span: "trace_pb2.Span", agent: str) -> Span | Finding:
    trace_id, span_id = span.trace_id, span.span_id
    if (len(trace_id), len(span_id)) != (16, 8) or not (any(trace_id) and any(span_id)):
        return Finding.of("otlp_bad_id")
    thrown = [_values(event.attributes) for event in span.events if event.name == "exception"]
    last = thrown[-1] if thrown else {}
    return Span(
        trace_id=trace_id.hex(),
        span_id=span_id.hex(),
        parent_id=span.parent_span_id[:8].hex(),
        agent=agent,
        start=span.start_time_unix_nano,
        end=span.end_time_unix_nano,
        attributes=_values(span.attributes),
        dropped=span.dropped_attributes_count,
        is_error=span.status.code == span.status.STATUS_CODE_ERROR,
        error_message=storable(span.status.message) or as_text(last.get("exception.message")),
    )


def _values(pairs: Iterable["KeyValue"]) -> dict[str, Any]:
    return {storable(pair.key): _value(pair.value) for pair in pairs}


def _value(value: "AnyValue") -> Any:
    """As JSON data, which has no place for bytes or NaN."""
    match value.WhichOneof("value"):
        case "string_value":
            return storable(value.string_value)
        case "int_value" | "bool_value" as field:
            return getattr(value, field)
        case "double_value" if math.isfinite(value.double_value):
            return value.double_value
        case "array_value":
            return [_value(each) for each in value.array_value.values]
        case "kvlist_value":
            return _values(value.kvlist_value.values)
    return None
