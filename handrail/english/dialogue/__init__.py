"""Turns a message into commands: cut into clauses, label each, read the values, then decide."""
