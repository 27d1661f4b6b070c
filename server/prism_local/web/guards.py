"""Keeps web pages and other users of the machine away from the server, though all can reach its port."""

import hmac
import re
from collections.abc import Callable
from typing import Any, TypeVar

from flask import Request, Response, current_app

from prism_local.userdata.tokens import current_token
from prism_local.web.refusals import Refusal

_EXTENSION_ORIGIN = re.compile(r"(?:chrome|moz)-extension://[A-Za-z0-9-]+")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}

View = TypeVar("View", bound=Callable[..., Any])


def public(view: View) -> View:
    """Lets a route answer without the token, which all others need."""
    vars(view)["public"] = True
    return view


def check_caller(request: Request, port: int) -> None:
    """Refuses other web sites: by `Origin` when they call us, and by `Host` when they rebind their name to us."""
    suffixes = [f":{port}", ""] if port == 80 else [f":{port}"]
    hosts = {name + suffix for name in ("127.0.0.1", "localhost") for suffix in suffixes}
    if request.headers.get("Host", "").lower() not in hosts:
        raise Refusal(403, "forbidden_host", f"This server answers only at http://127.0.0.1:{port}.")
    origin = request.headers.get("Origin")
    if origin is not None and origin not in {f"http://{host}" for host in hosts} and not _is_extension(origin):
        raise Refusal(403, "forbidden_origin", "Web sites may not call this server. Use its own page or the extension.")


def check_token(request: Request) -> None:
    if request.endpoint in (None, "static") or request.method == "OPTIONS":
        return
    if hasattr(current_app.view_functions[request.endpoint], "public"):
        return
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), current_token().encode()):
        advice = "Send `Authorization: Bearer TOKEN` with the token that `prism-local token` prints."
        raise Refusal(401, "unauthorized", f"The token is missing or wrong. {advice}")


def add_headers(request: Request, response: Response) -> Response:
    response.headers.update(_HEADERS)
    # Firefox lets a user withhold an extension's host permission, and CORS then applies to it.
    if _is_extension(origin := request.headers.get("Origin", "")):
        response.headers["Access-Control-Allow-Origin"] = origin
        response.headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type"
        response.headers["Access-Control-Allow-Methods"] = "GET, POST, PUT, DELETE"
        response.headers["Access-Control-Expose-Headers"] = "Retry-After"
    return response


def _is_extension(origin: str) -> bool:
    return bool(_EXTENSION_ORIGIN.fullmatch(origin))
