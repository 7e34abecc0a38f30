"""What the installed release of Handrail can say. Agents leave out the rest."""

from handrail import Rule, State

HAS_EXPIRY = "expires" in State.model_fields
HAS_RECORDS = "when" in Rule.model_fields
"""And lists, addresses, loops, conditions and a flow for handoff."""
