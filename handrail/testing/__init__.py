"""Tests of an agent: conversations generated from its machine, and scenarios that people write."""
