"""The stages of reading a message with no model. Each takes what it understands off a `Sheet`."""
