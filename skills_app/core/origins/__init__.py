"""Where each argument of a call came from."""
