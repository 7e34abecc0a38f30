"""Conversations and their ledgers, in one database."""
