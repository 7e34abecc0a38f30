from datetime import date, time
from typing import Literal

from handrail import Outcome, tool


@tool
def book_court(
    sport: str, court_date: date, start_time: time, name: str, phone: str
) -> Outcome[Literal["ok"]]:
    return Outcome("ok", reference=f"C-{court_date:%m%d}-{start_time:%H%M}")


@tool
def book_party(
    party_type: str, party_date: date, children: int, catering: bool, email: str
) -> Outcome[Literal["ok"]]:
    return Outcome("ok", reference=f"P-{party_date:%m%d}-{children}")


@tool
def create_membership(
    plan: str, start_date: date, name: str, email: str, locker: bool
) -> Outcome[Literal["ok"]]:
    return Outcome("ok", reference=f"M-{start_date:%y%m%d}")
