"""Files and wire formats, to and from the core's records."""
