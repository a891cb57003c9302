"""What background work rests on: the queue, leases and locks."""
