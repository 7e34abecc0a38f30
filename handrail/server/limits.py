"""How often a conversation, and an anonymous visitor, may call. Each worker counts for itself."""

import ipaddress
import math
import time
from collections import OrderedDict
from collections.abc import Callable

from handrail import settings
from handrail.server.refusals import Refusal

VISITOR_RATE = 30
READS_PER_MESSAGE = 20


class RateLimit:
    """So many in each period, for each name. `rule` says so, with {} for the number."""

    def __init__(
        self, most: int, rule: str, seconds: int = 60, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._most, self._rule, self._seconds, self._clock = most, rule, seconds, clock
        self._periods: OrderedDict[str, tuple[float, int]] = OrderedDict()

    def count(self, name: str) -> None:
        now = self._clock()
        while self._periods and next(iter(self._periods.values()))[0] <= now:
            self._periods.popitem(last=False)
        ends, count = self._periods.get(name, (now + self._seconds, 0))
        if count >= self._most:
            wait = math.ceil(ends - now)
            message = f"{self._rule.format(self._most)} Wait {wait} s."
            raise Refusal(429, message, {"Retry-After": str(wait)})
        self._periods[name] = (ends, count + 1)


def _network(address: str) -> str:
    """One IPv6 subscriber has a whole /64."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, ipaddress.IPv4Address):
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


class VisitorLimits:
    """A visitor can have a new conversation for the asking, so these count by address."""

    def __init__(self) -> None:
        most = settings.visitor_rate_limit() or VISITOR_RATE
        self._arrivals = RateLimit(most, "An address can start {} conversations an hour.", 3600)
        self._messages = RateLimit(most, "A visitor can send {} messages a minute.")
        self._reads = RateLimit(most * READS_PER_MESSAGE, "An address can read {} times a minute.")

    def count_arrival(self, address: str) -> None:
        self._arrivals.count(_network(address))

    def count_message(self, address: str, conversation: str) -> None:
        self._messages.count(_network(address))
        # Or one token could be spread over many addresses.
        self._messages.count(conversation)

    def count_read(self, address: str) -> None:
        self._reads.count(_network(address))
