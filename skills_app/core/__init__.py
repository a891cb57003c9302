"""The product's rules and records. No Django and no network."""
