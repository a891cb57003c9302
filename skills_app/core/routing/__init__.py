"""From a conversation to a decision."""
