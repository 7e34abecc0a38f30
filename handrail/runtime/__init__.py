"""Runs the machine: as LangGraph nodes, with real tools, manuals, a model and a ledger."""
