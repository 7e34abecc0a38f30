"""JSON and server-sent events. Both are ASCII, so no text can break a line or an encoding."""

import json
from collections.abc import AsyncIterator, Mapping

from starlette.responses import Response, StreamingResponse

EVENTS = "text/event-stream"


def as_json(content: object, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps(content), headers=headers, media_type="application/json")


def as_events(
    events: AsyncIterator[tuple[str, str]], headers: Mapping[str, str] | None = None
) -> Response:
    """Each event is a name, which may be empty, and one line of data."""
    lines = (
        (f"event: {name}\n" if name else "") + f"data: {data}\n\n" async for name, data in events
    )
    # Or nginx would hold the events back.
    headers = {"X-Accel-Buffering": "no", **(headers or {})}
    return StreamingResponse(lines, headers=headers, media_type=EVENTS)
