"""Forms: what people type, to and from the core's records."""
