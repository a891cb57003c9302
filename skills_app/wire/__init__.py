"""What passes between the console and a runtime: traces, tool lists and releases."""
