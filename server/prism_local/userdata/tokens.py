"""The secret that the server shares with its own page and with the extension."""

import hmac
import re
import secrets
from pathlib import Path

from prism_local.userdata.paths import home
from prism_local.userdata.storage import locked, read_record, write_record

_WELL_FORMED = re.compile(r"[\w-]{32,}", re.ASCII)


def current_token() -> str:
    """The stored token, made if need be. It is read at every call, so a rotation takes effect at once."""
    if token := _stored():
        return token
    with locked("token"):  # Two first runs at once must agree.
        return _stored() or _store_new()


def rotate_token() -> str:
    with locked("token"):
        return _store_new()


def proof(token: str, port: int, nonce: str) -> str:
    """Shows that we know the token. It names the port, so a program on another port cannot relay it."""
    return hmac.new(token.encode(), f"prism-local:{port}:{nonce}".encode(), "sha256").hexdigest()


def _path() -> Path:
    return home() / "token.json"


def _stored() -> str | None:
    token = read_record(_path()).get("token")
    return token if isinstance(token, str) and _WELL_FORMED.fullmatch(token) else None


def _store_new() -> str:
    token = secrets.token_hex(32)
    write_record(_path(), token=token)
    return token
