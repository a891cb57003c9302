"""Waiting on a condition, since no fixed time is long enough on a busy machine."""

from time import monotonic, sleep


def wait_until(condition, seconds=120):
    """Gives the condition's first true value."""
    deadline = monotonic() + seconds
    while not (value := condition()):
        assert monotonic() < deadline, f"Still not so after {seconds} seconds"
        sleep(0.02)
    return value
