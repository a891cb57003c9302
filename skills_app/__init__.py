"""Skill Console's application."""
