"""A view parses its request, calls one action or query, and renders."""
