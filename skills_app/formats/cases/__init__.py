"""Test messages as tables."""
