"""OpenTelemetry spans, in the OpenInference and GenAI conventions, read as traces."""
