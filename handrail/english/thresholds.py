"""Every number that was tuned on English messages."""

# Values

WANTED = 0.5
