"""The Flask application: its routes, and the one place where errors become replies."""

import logging
import mimetypes
import re
import traceback
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from prism_local.errors import InputError, TooLargeError
from prism_local.userdata.tokens import current_token, proof
from prism_local.web import compare, corrections, guards, library, pairing, topics
from prism_local.web.refusals import MAX_BODY_BYTES, Refusal
from prism_local.web.service import Service
from prism_local.web.submission import Submission, read_body
from prism_models.runtime.progress import current_progress

API_VERSION = 1

_STATIC_TYPES = {".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml"}
"""On Windows, Python takes these from the registry, where any program can set one that browsers refuse."""
_NONCE = re.compile("[0-9a-fA-F]{16,128}")
_log = logging.getLogger(__name__)


def create_app(service: Service, port: int) -> Flask:
    """`port` is the one that the server is bound to."""
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.before_request(lambda: guards.check_caller(request, port))
    app.before_request(lambda: guards.check_token(request))
    app.after_request(lambda response: guards.add_headers(request, response))
    app.register_error_handler(Exception, _error_response)
    identity = {"service": "prism-local", "api": API_VERSION, "version": version("prism-local-news")}

    for module in (compare, corrections, library, pairing, topics):
        app.register_blueprint(module.routes(service, port))

    @app.get("/")
    @app.get("/<any(compare, feeds, library, pair, topics):name>")
    @guards.public
    def page(name: str = "index") -> Response:
        return app.send_static_file(f"{name}.html")

    @app.get("/drafts/key")
    @guards.public  # Text can be pasted before signing in, and the key is of no use without that tab's storage.
    def draft_key() -> list[int]:
        return list(service.draft_key)

    @app.get("/v1/health")
    @guards.public
    def health() -> dict[str, Any]:
        reply: dict[str, Any] = {**identity, "state": "ready"}
        if service.analyzer is None:
            reply |= {"state": "loading", "progress": asdict(current_progress())}
        if _NONCE.fullmatch(nonce := request.args.get("nonce", "")):
            reply["proof"] = proof(current_token(), port, nonce)
        return reply

    @app.post("/v1/analyze")
    def analyze() -> dict[str, Any]:
        sent = read_body(request.get_data(cache=False), Submission)
        with service.turn() as analyzer:
            of_text = partial(analyzer.analyze, quotations=sent.spans)
            run = of_text if sent.html is None else analyzer.analyze_html
            report = run(
                sent.html or sent.text or "",
                title=sent.title,
                url=sent.url,
                sensitivity=sent.sensitivity,
                stance=sent.stance,
                first=sent.first,
            )
        return report.to_dict()

    return app


def _error_response(error: Exception) -> Response:
    response = _as_refusal(error).to_response()
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


def _as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case TooLargeError():
            return Refusal(413, "too_large", str(error))
        case InputError():
            return Refusal(400, "bad_request", str(error))
        case HTTPException():
            return Refusal.from_status(error.code or 400, error.name)
    # An exception's message may quote the article, so only its type and the code's own lines are printed.
    _log.error("%s (message withheld) at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return Refusal(500, "internal_server_error", "The analysis failed. Please report what the server printed.")
