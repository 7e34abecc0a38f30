from decimal import Decimal
from typing import Literal

from handrail import Outcome, tool

HOME, CAR = {"value": "P1", "label": "Home"}, {"value": "P2", "label": "Car"}
POLICIES = {"ann@example.com": [HOME, CAR], "bob@example.com": [CAR]}


@tool(read_only=True)
def find_policies(email: str) -> Outcome[Literal["found", "none"]]:
    return Outcome("found", policies=POLICIES[email]) if email in POLICIES else Outcome("none")


def is_large(amount: Decimal) -> bool:
    return amount > 5000


@tool
def file_claim(policy: str, description: str, amount: Decimal) -> Outcome[Literal["ok"]]:
    return Outcome("ok", number="CLM-1001")


@tool(read_only=True)
def look_up_claim(claim: str) -> Literal["ok"]:
    return "ok"
