"""From an agent file, or models built in Python, to a validated blueprint."""
