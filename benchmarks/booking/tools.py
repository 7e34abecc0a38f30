"""A back end that only logs its writes, to the file that BOOKINGS names."""

import os
import time
from pathlib import Path
from typing import Literal

from handrail import tool


@tool(read_only=True)
def check_table(party: int) -> Literal["free", "full"]:
    return "free" if party <= 8 else "full"


@tool
def book_table(user: str, idempotency_key: str) -> None:
    """It does not honour its key, so running it twice would show."""
    if log := os.environ.get("BOOKINGS"):
        with Path(log).open("ab", buffering=0) as file:
            file.write(f"{user} {idempotency_key}\n".encode())
        # A back end's answer takes a while, which gives a kill the time to land here.
        time.sleep(0.1)
