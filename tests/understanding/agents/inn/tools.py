from typing import Literal

from handrail import Card, Outcome, tool


@tool(read_only=True)
def free_rooms(adults: int) -> Outcome[Literal["ok"]]:
    return Outcome("ok", rooms=["Garden Suite", "Attic Room", "Lake Cabin"])


@tool(idempotent=True)
def charge(card: Card) -> Literal["ok"]:
    return "ok"
