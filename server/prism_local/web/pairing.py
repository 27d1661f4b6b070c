"""Gives the token to an extension that holds none, once the reader has approved it on the signed-in page.

The extension commits to a random seed, gets a random ticket, and only then reveals the seed. Both sides derive the code
from the port, the seed and the ticket, so neither can choose it: a program that relays between them cannot make the two
codes agree. Only the holder of the ticket can collect the token, and only once.
"""

import hashlib
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic
from typing import Annotated, Any

from flask import Blueprint, request

from prism_local.userdata.tokens import current_token
from prism_local.web import guards
from prism_local.web.refusals import Refusal
from prism_local.web.service import Service
from prism_local.web.submission import read_body
from prism_models.runtime.validation import Record, fault

LIFETIME_S = 300
MAX_WAITING = 8
MAX_REQUEST_BYTES = 1024

_CODE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
_Hex = Annotated[str, fault("`{}` must be 64 lower-case hexadecimal digits.", pattern=r"^[0-9a-f]{64}\Z")]


@dataclass
class _Commitment:
    commitment: _Hex


@dataclass
class _Ticket:
    ticket: _Hex


@dataclass
class _Claim(_Ticket):
    seed: _Hex


def pairing_code(port: int, seed: str, ticket: str) -> str:
    digest = hashlib.sha256(f"prism-local-pairing:{port}:{seed}:{ticket}".encode()).digest()
    letters = "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest[:6])
    return f"{letters[:3]}-{letters[3:]}"


@dataclass
class _Pairing:
    commitment: str
    expires: float
    code: str | None = None
    """None until the seed is revealed."""
    token: str | None = None
    """Taken at approval, so that rotating the token also voids an approval."""


class _Pairings:
    def __init__(self, port: int) -> None:
        self._port = port
        self._by_ticket: dict[str, _Pairing] = {}
        self._lock = threading.Lock()

    def begin(self, commitment: str) -> str:
        with self._live() as live:
            if len(live) >= MAX_WAITING:
                advice = f"Refuse them on the server's Pair page, or wait {LIFETIME_S // 60} minutes."
                raise Refusal(429, "too_many_pairings", f"Too many requests to pair are waiting. {advice}")
            ticket = secrets.token_hex(32)
            live[ticket] = _Pairing(commitment, monotonic() + LIFETIME_S)
            return ticket

    def claim(self, ticket: str, seed: str) -> str | None:
        with self._live() as live:
            pairing = live.get(ticket)
            if pairing is None or pairing.commitment != hashlib.sha256(seed.encode()).hexdigest():
                raise _gone()
            pairing.code = pairing_code(self._port, seed, ticket)
            if pairing.token:
                del live[ticket]
            return pairing.token

    def cancel(self, ticket: str) -> None:
        with self._live() as live:
            live.pop(ticket, None)

    def codes(self) -> list[str]:
        with self._live() as live:
            return [pairing.code for pairing in live.values() if pairing.code and not pairing.token]

    def decide(self, code: str, approved: bool) -> None:
        with self._live() as live:
            tickets = [ticket for ticket, pairing in live.items() if pairing.code == code]
            if len(tickets) != 1:
                raise _gone()
            if approved:
                live[tickets[0]].token = current_token()
            else:
                del live[tickets[0]]

    @contextmanager
    def _live(self) -> Iterator[dict[str, _Pairing]]:
        with self._lock:
            self._by_ticket = {ticket: each for ticket, each in self._by_ticket.items() if each.expires > monotonic()}
            yield self._by_ticket


def routes(service: Service, port: int) -> Blueprint:
    blueprint = Blueprint("pairing", __name__, url_prefix="/v1/pairing")
    pairings = _Pairings(port)

    @blueprint.post("")
    @guards.public
    def begin() -> dict[str, Any]:
        return {"ticket": pairings.begin(_read(_Commitment).commitment)}

    @blueprint.post("/claim")
    @guards.public
    def claim() -> dict[str, Any]:
        sent = _read(_Claim)
        return {"token": pairings.claim(sent.ticket, sent.seed)}

    @blueprint.post("/cancel")
    @guards.public
    def cancel() -> dict[str, Any]:
        pairings.cancel(_read(_Ticket).ticket)
        return {}

    @blueprint.get("/requests")
    def waiting() -> dict[str, Any]:
        return {"codes": pairings.codes()}

    @blueprint.route("/requests/<code>", methods=["PUT", "DELETE"])
    def decide(code: str) -> dict[str, Any]:
        pairings.decide(code, approved=request.method == "PUT")
        return {}

    return blueprint


def _read(kind: type[Record]) -> Record:
    # Anyone can call these routes, so nothing large is parsed.
    return read_body(request.stream.read(MAX_REQUEST_BYTES), kind)


def _gone() -> Refusal:
    return Refusal(404, "no_such_pairing", "The request was refused or cancelled, or has expired. Pair again.")
