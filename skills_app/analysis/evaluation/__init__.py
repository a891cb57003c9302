"""Scoring cases, comparing two catalogues, and the gate before publishing."""
