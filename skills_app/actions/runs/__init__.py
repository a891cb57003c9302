"""Comparing a change with live."""
