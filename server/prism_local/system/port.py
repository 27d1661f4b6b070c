"""Finds out who holds a port on 127.0.0.1. The token is never sent there."""

import hmac
import http.client
import json
import secrets
import socket
from contextlib import closing
from typing import Any, NamedTuple

from prism_local.userdata.tokens import proof

TIMEOUT_S = 5
MAX_REPLY_BYTES = 4096


class Holder(NamedTuple):
    health: dict[str, Any]
    """What it says of itself; empty unless it calls itself prism-local."""
    proven: bool
    """Whether it showed that it knows our token."""


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(TIMEOUT_S)
        return probe.connect_ex(("127.0.0.1", port)) == 0


def question_holder(port: int, token: str | None) -> Holder:
    nonce = secrets.token_hex(16)
    try:
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=TIMEOUT_S)) as connection:
            connection.request("GET", f"/v1/health?nonce={nonce}")
            health = json.loads(connection.getresponse().read(MAX_REPLY_BYTES))
    except (OSError, http.client.HTTPException, ValueError, RecursionError):
        health = None
    if not isinstance(health, dict) or health.get("service") != "prism-local":
        return Holder({}, False)
    given = str(health.get("proof")).encode(errors="replace")
    return Holder(health, token is not None and hmac.compare_digest(given, proof(token, port, nonce).encode()))
