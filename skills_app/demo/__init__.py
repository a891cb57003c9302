"""The sample console: an online shop's support agent."""
