"""Proposing a change, editing what it holds, and reviewing it."""
