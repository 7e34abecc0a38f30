"""One HTML page on an agent and its check, for a reader who is not an engineer."""
