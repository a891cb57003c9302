"""Telling people and other programs what has happened."""
