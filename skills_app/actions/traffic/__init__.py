"""Conversations: taking them in, acting on them, and erasing them."""
