"""Kills, races and planted secrets: `python -m benchmarks.crashes`."""
