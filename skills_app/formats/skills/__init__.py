"""Skills in every format that teams keep them in, and that runtimes read."""
