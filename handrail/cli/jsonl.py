"""`handrail chat --json`: one reply a request, in JSON Lines."""

import json
import os
import sys
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, Any

from handrail.errors import HandrailError, InputError, suggest

if TYPE_CHECKING:
    from handrail.runtime.engine import Engine

MAX_LINE_BYTES = 1_000_000
FIELDS = ("conversation", "text", "choice", "event", "request", "user", "message_id", "language")


def claim_stdout() -> IO[str]:
    """Keeps standard output for replies. Whatever else is printed goes to standard error."""
    sys.stdout.flush()
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return replies


def lines(stream: IO[bytes]) -> Iterator[bytes | None]:
    """None stands for a line over the limit, which is skipped without being held in memory."""
    while line := stream.readline(MAX_LINE_BYTES):
        whole = line.endswith(b"\n") or len(line) < MAX_LINE_BYTES
        yield line if whole else None
        while not whole and line and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE_BYTES)


def decode(line: bytes | None) -> str:
    if line is None:
        raise InputError(f"The line is too long: the limit is {MAX_LINE_BYTES:,} bytes.")
    try:
        return line.decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise InputError("The line is binary data, not UTF-8 text.") from None


def _request(line: bytes | None) -> dict[str, Any]:
    try:
        request = json.loads(decode(line))
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it nests too deeply, or has too long a number")
        raise InputError(f"The request is not JSON: {cause}.") from None
    if not isinstance(request, dict):
        raise InputError('A request is an object, such as {"conversation": "c1", "text": "Hi"}.')
    for field in request.keys() - set(FIELDS):
        raise InputError(f"A request has no field {field[:50]!r}. {suggest(field[:50], FIELDS)}")
    if sum(request.get(field) is not None for field in ("text", "choice", "event")) != 1:
        raise InputError("A request needs either `text` or `event`, or else `choice`.")
    if request.get("request") is not None and request.get("event") is None:
        raise InputError("`request` names what an `event` is for.")
    return request


def serve(engine: "Engine", replies: IO[str], conversation: str | None, user: str | None) -> None:
    from handrail.runtime import actions
    from handrail.runtime.incoming import Incoming

    for line in lines(sys.stdin.buffer):
        if line is not None and not line.strip():
            continue
        try:
            request = {"conversation": conversation, "user": user} | _request(line)
            name: Any = request["conversation"]
            if request.get("event") is not None:
                action = actions.signal(str(request["event"]), request=request.get("request"))
                reply = engine.act(name, action, message_id=request.get("message_id"))
            else:
                text, choice, number = map(request.get, ("text", "choice", "message_id"))
                user_id, language = request["user"], request.get("language")
                reply = engine.send(
                    Incoming(
                        name, text, user_id, message_id=number, choice=choice, language=language
                    )
                )
            answer = reply.to_json()
        except HandrailError as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), file=replies, flush=True)
