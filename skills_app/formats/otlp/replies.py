"""The bodies that OTLP/HTTP answers with, in the encoding of the request."""

import json

from skills_app.formats.otlp.request import JSON

# The google.rpc.Code for an HTTP status. Any other is INVALID_ARGUMENT.
_CODES = {401: 16, 403: 7, 405: 12, 413: 8, 429: 8, 503: 14}
_INVALID_ARGUMENT = 3


def write_success(content_type: str, rejected: int, message: str) -> bytes:
    """The answer to an export that was taken. A message with nothing rejected is a warning."""
    if content_type == JSON:
        partial = {"rejectedSpans": str(rejected), "errorMessage": message}
        return json.dumps({"partialSuccess": partial} if message else {}).encode()
    from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as service

    part = service.ExportTracePartialSuccess(rejected_spans=rejected, error_message=message)
    response = service.ExportTraceServiceResponse(partial_success=part if message else None)
    return bytes(response.SerializeToString())


def write_status(content_type: str, status: int, message: str) -> bytes:
    """A google.rpc.Status."""
    code = _CODES.get(status, _INVALID_ARGUMENT)
    if content_type == JSON:
        return json.dumps({"code": code, "message": message}).encode()
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTracePartialSuccess

    # Both messages are a number in field 1 and a string in field 2, so their bytes are the same.
    # That spares a dependency on all of Google's API definitions.
    twin = ExportTracePartialSuccess(rejected_spans=code, error_message=message)
    return bytes(twin.SerializeToString())
