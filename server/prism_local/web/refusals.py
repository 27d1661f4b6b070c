"""The one shape of every HTTP error."""

import json
from typing import Any

from flask import Response

from prism_local.extraction import MAX_MARKUP_BYTES

MAX_BODY_BYTES = 6 * MAX_MARKUP_BYTES + 64 * 1024
"""The limit is on the markup, and JSON may spend six bytes on one of its bytes, as in `\\u003c`."""
RETRY_AFTER_S = 2


class Refusal(Exception):
    def __init__(self, status: int, code: str, message: str, **details: Any) -> None:
        """`details` go into the reply beside `error`."""
        super().__init__(message)
        self.status = status
        self.code = code
        self.details = details

    @classmethod
    def from_status(cls, status: int, reason: str) -> "Refusal":
        """Words an error that Flask or waitress raised."""
        advice = {
            404: "There is nothing at this path. Use POST /v1/analyze or GET /v1/health.",
            405: "This path does not take that method. Use POST /v1/analyze or GET /v1/health.",
            413: "The request is above the limit of 5 MB of markup. Send the article's text instead.",
        }
        code = "too_large" if status == 413 else reason.lower().replace(" ", "_")
        return cls(status, code, advice.get(status, f"{reason}. Send a well-formed HTTP/1.1 request."))

    def to_response(self) -> Response:
        body = json.dumps({"error": {"code": self.code, "message": str(self)}, **self.details})
        response = Response(body, self.status, mimetype="application/json")
        if self.status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        if self.status == 503:
            response.headers["Retry-After"] = str(RETRY_AFTER_S)
        return response
