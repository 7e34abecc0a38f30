"""Reads English with no model. `values` finds what slots hold, and `dialogue` what is meant."""
