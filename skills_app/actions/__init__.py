"""Every write. An action checks its actor, locks, re-reads, writes and audits."""
