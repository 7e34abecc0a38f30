"""A clinic's tools: pure functions with deterministic references."""

import datetime
from decimal import Decimal
from typing import Literal

from handrail import Outcome, tool


@tool
def book_visit(
    service: str,
    day: datetime.date,
    start_time: datetime.time,
    people: int,
    patient: str,
    first_visit: bool,
    phone: str,
    note: str | None = None,
) -> Outcome[Literal["ok"]]:
    return Outcome("ok", reference=f"BK-{day:%m%d}-{start_time:%H%M}-{people}")


@tool
def pay_bill(amount: Decimal, method: str, email: str) -> Outcome[Literal["ok"]]:
    return Outcome("ok", reference=f"PAY-{int(amount * 100):06d}")
