"""How much one document may hold. Past a limit it is refused before it costs time or memory."""

from retrieval.errors import UnreadableError

MEGABYTE = 1_000_000
FILE_BYTES = 100 * MEGABYTE
CHARACTERS = 10_000_000
UNPACKED_XML_BYTES = 50 * MEGABYTE
UNPACKED_BYTES = 300 * MEGABYTE
PAGES = 5_000
CELLS = 2_000_000


def require(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        shown = limit // MEGABYTE if unit.startswith("MB") else limit
        raise UnreadableError(f"too large: over {shown:,} {unit}; split it into smaller files")
