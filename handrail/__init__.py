"""Business agents that cannot skip a step."""
