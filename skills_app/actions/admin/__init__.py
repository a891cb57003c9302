"""People, keys and settings."""
