"""The secret that the server shares with its own page and with the extension."""

import hmac
import secrets
from dataclasses import dataclass
from typing import Annotated

from prism_local.userdata.paths import home
from prism_local.userdata.records import Format
from prism_local.userdata.storage import locked
from prism_models.runtime.validation import fault


@dataclass(frozen=True)
class Token:
    token: Annotated[str, fault("it holds no token.", pattern=r"^[A-Za-z0-9_-]{32,}\Z")]


TOKEN = Format(Token, "It is replaced on use, or by `prism-local token --rotate`. Then reload or pair the extension.")
TOKEN_FILE = "token.json"


def current_token() -> str:
    """The stored token, made if need be. It is read at every call, so a rotation takes effect at once."""
    if token := stored_token():
        return token
    with locked("token"):  # Two first runs at once must agree.
        return stored_token() or _store_new()


def stored_token() -> str | None:
    """Unlike `current_token`, this makes none."""
    record = TOKEN.read(home() / TOKEN_FILE)
    return record.token if record else None


def rotate_token() -> str:
    with locked("token"):
        return _store_new()


def proof(token: str, port: int, nonce: str) -> str:
    """Shows that we know the token. It names the port, so a program on another port cannot relay it."""
    return hmac.new(token.encode(), f"prism-local:{port}:{nonce}".encode(), "sha256").hexdigest()


def _store_new() -> str:
    token = secrets.token_hex(32)
    TOKEN.write(home() / TOKEN_FILE, Token(token))
    return token
