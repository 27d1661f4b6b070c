"""The server's side of pairing. `tests/extension/test_pairing.py` runs it with the page and the extension."""

import hashlib
import secrets

import pytest

from prism_local.userdata.tokens import current_token, rotate_token
from prism_local.web import pairing
from prism_local.web.app import create_app
from prism_local.web.service import Service

PORT = 8123


@pytest.fixture
def call():
    """Pairing works while the models load."""
    client = create_app(Service(), PORT).test_client()

    def call(method, path, body=None, signed_in=False, **headers):
        if signed_in:
            headers["Authorization"] = f"Bearer {current_token()}"
        return client.open(
            f"/v1/pairing{path}", method=method, json=body, headers={"Host": f"127.0.0.1:{PORT}", **headers}
        )

    return call


def ask(call):
    """Returns what the requester claims with, and the code that it shows."""
    seed = secrets.token_hex(32)
    ticket = call("POST", "", {"commitment": hashlib.sha256(seed.encode()).hexdigest()}).json["ticket"]
    claim = {"ticket": ticket, "seed": seed}
    assert call("POST", "/claim", claim).json == {"token": None}
    return claim, pairing.pairing_code(PORT, seed, ticket)


def test_the_token_goes_once_to_the_request_that_was_approved(call):
    (other, other_code), (mine, code) = ask(call), ask(call)
    assert call("GET", "/requests", signed_in=True).json == {"codes": [other_code, code]}
    assert call("PUT", f"/requests/{code}", signed_in=True).json == {}
    assert call("POST", "/claim", other).json == {"token": None}
    assert call("POST", "/claim", {**other, "seed": mine["seed"]}).status_code == 404
    assert call("POST", "/claim", {**mine, "seed": other["seed"]}).status_code == 404
    assert call("POST", "/claim", mine).json == {"token": current_token()}
    assert call("POST", "/claim", mine).status_code == 404


def test_only_the_signed_in_page_sees_and_decides(call):
    claim, code = ask(call)
    for method, path in [("GET", "/requests"), ("PUT", f"/requests/{code}"), ("DELETE", f"/requests/{code}")]:
        assert call(method, path).status_code == 401
    assert call("POST", "/claim", claim).json == {"token": None}


def test_a_web_page_can_neither_ask_nor_claim(call):
    claim, code = ask(call)
    call("PUT", f"/requests/{code}", signed_in=True)
    assert call("POST", "", {"commitment": "0" * 64}, Origin="https://news.test").status_code == 403
    assert call("POST", "/claim", claim, Origin="https://news.test").status_code == 403


def test_a_request_relayed_from_another_port_shows_another_code(call):
    claim, code = ask(call)
    assert pairing.pairing_code(PORT + 1, claim["seed"], claim["ticket"]) != code


def test_a_refused_or_expired_request_gets_nothing(call, monkeypatch):
    (refused, refused_code), (late, late_code) = ask(call), ask(call)
    call("DELETE", f"/requests/{refused_code}", signed_in=True)
    assert call("POST", "/claim", refused).status_code == 404
    call("PUT", f"/requests/{late_code}", signed_in=True)
    later = pairing.monotonic() + pairing.LIFETIME_S
    monkeypatch.setattr(pairing, "monotonic", lambda: later)
    assert call("POST", "/claim", late).status_code == 404


def test_a_cancelled_request_cannot_be_approved_or_claimed(call):
    (waiting, code), (approved, approved_code), (_, other_code) = ask(call), ask(call), ask(call)
    call("PUT", f"/requests/{approved_code}", signed_in=True)
    for claim in (waiting, approved, waiting):
        assert call("POST", "/cancel", {"ticket": claim["ticket"]}).json == {}
        assert call("POST", "/claim", claim).status_code == 404
    assert call("PUT", f"/requests/{code}", signed_in=True).status_code == 404
    assert call("GET", "/requests", signed_in=True).json == {"codes": [other_code]}


def test_rotating_the_token_voids_an_approval(call):
    claim, code = ask(call)
    call("PUT", f"/requests/{code}", signed_in=True)
    assert rotate_token() != call("POST", "/claim", claim).json["token"]


def test_a_flood_is_refused_and_displaces_nobody(call):
    codes = [ask(call)[1] for _ in range(pairing.MAX_WAITING)]
    assert call("POST", "", {"commitment": "0" * 64}).status_code == 429
    assert call("GET", "/requests", signed_in=True).json == {"codes": codes}


@pytest.mark.parametrize("body", [[], {}, {"commitment": 7}, {"commitment": "abc"}, {"commitment": "0" * 5000}])
def test_a_malformed_request_is_refused(call, body):
    assert call("POST", "", body).status_code == 400
