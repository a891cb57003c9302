"""A catalogue's router, connected to the console's model servers and caches."""
