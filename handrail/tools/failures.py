"""Judges an exception: has the tool certainly failed, or may it have written?"""

import errno
import re
import traceback
from collections.abc import Mapping
from subprocess import CalledProcessError

from pydantic import ValidationError

# Client libraries share no base class for "the request may have arrived", but they name it alike.
_LOST_CONTACT = re.compile(
    "Timeout|TimedOut|Deadline|Connect|Disconnect|Transport|Network|Protocol|HTTP|URLError|Socket|"
    "SSL|IncompleteRead|EOF|Decode|Operational|Interface|RpcError|ServerError|Cancelled|Gateway|"
    "ServiceUnavailable|Redirect|ClientPayload|BrokenExecutor|ExpatError|XMLSyntax|MCP|Mcp"
)
_NO_ROUTE = (errno.ENETDOWN, errno.ENETUNREACH, errno.ENETRESET, errno.EHOSTUNREACH)
# These raise one kind of exception for a refusal, a timeout and a tool that failed halfway.
_MCP_ADAPTERS = ("langchain.mcp.", "langchain_mcp_adapters.", "fastmcp.client.")


class RefusedError(Exception):
    """The request was turned away before the tool ran."""


class NotRunError(RefusedError):
    """The request never reached the tool, and may if it is sent again."""


class InDoubtError(Exception):
    """The tool was started, and nothing shows that it did not write."""


def leaves_doubt(error: BaseException) -> bool:
    """Libraries and tools wrap what went wrong, so every cause counts."""
    pending: list[BaseException | None] = [error]
    seen: set[int] = set()
    while pending:
        cause = pending.pop()
        if cause is None or id(cause) in seen or isinstance(cause, RefusedError):
            continue
        if _is_doubtful(cause):
            return True
        seen.add(id(cause))
        pending += [cause.__cause__, cause.__context__]
        pending += cause.exceptions if isinstance(cause, BaseExceptionGroup) else ()
    return False


def _is_doubtful(error: BaseException) -> bool:
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    return (
        isinstance(error, InDoubtError)
        or any(_LOST_CONTACT.search(base.__name__) for base in type(error).__mro__)
        or any(not 400 <= status < 500 or status == 408 for status in _statuses(error))
        or (isinstance(error, OSError) and error.errno in _NO_ROUTE)
        or (isinstance(error, CalledProcessError) and error.returncode < 0)
        or _is_unreadable_reply(error)
        or any(frame.f_globals.get("__name__", "").startswith(_MCP_ADAPTERS) for frame in frames)
    )


def _statuses(error: BaseException) -> list[int]:
    """The HTTP statuses that it carries, wherever its library keeps them."""
    response = getattr(error, "response", None)
    names = ("status_code", "status", "http_status")
    found = [getattr(holder, name, None) for holder in (error, response) for name in names]
    if isinstance(response, Mapping) and isinstance(aws := response.get("ResponseMetadata"), dict):
        found.append(aws.get("HTTPStatusCode"))
    return [status for status in found if isinstance(status, int) and 200 <= status < 600]


def _is_unreadable_reply(error: BaseException) -> bool:
    if isinstance(error, ValidationError):
        return any(problem["type"] == "json_invalid" for problem in error.errors())
    return type(error).__module__.startswith("xml.")
