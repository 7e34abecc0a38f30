"""How the server says no."""

import json
import logging
from collections.abc import Mapping

from starlette.responses import Response

from handrail.errors import HandrailError, InputError, NoConversationError, StoreError
from handrail.runtime.handoffs import ClaimedError
from handrail.store.port import UnavailableError

log = logging.getLogger("handrail.server")


class Refusal(HandrailError):
    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = status, dict(headers or {})

    @classmethod
    def of(cls, error: Exception) -> "Refusal":
        match error:
            case Refusal():
                return error
            case NoConversationError():
                return cls(404, str(error))
            case ClaimedError():
                return cls(409, str(error))
            case InputError():
                return cls(400, str(error))
            case UnavailableError():
                # Its text names the store, which is no customer's business.
                log.warning("%s", error)
                message = "The store cannot be used at the moment. Send this again."
                return cls(503, message, {"Retry-After": "1"})
            case StoreError():
                return cls(500, str(error))
        return cls(500, "The server failed. Its log says where.")

    def body(self, path: str) -> dict[str, object]:
        if not path.startswith("/v1/"):
            return {"error": str(self)}
        kind = "invalid_request_error" if self.status < 500 else "server_error"
        return {"error": {"message": str(self), "type": kind, "param": None, "code": None}}

    def response(self, path: str) -> Response:
        return Response(json.dumps(self.body(path)), self.status, self.headers, "application/json")
