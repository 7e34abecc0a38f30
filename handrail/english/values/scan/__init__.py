"""Finds numbers, dates and the like in a message, knowing nothing of slots."""
