"""Finds slots' values in English, and cuts out secrets."""
