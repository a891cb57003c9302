"""Work whose result is advice, and never evidence."""
