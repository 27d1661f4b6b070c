"""A stand-in for the server, for what the real one cannot be made to do on cue: stall, refuse, flag every type."""

import hmac
import json
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

from prism_local.extraction import extract_article
from prism_local.report import Report, Sentence, Span, TopicStance
from prism_local.text.sentences import split_sentences

Mark = tuple[str, str, bool]
"""The responsible words, the type, and whether they are quoted."""


def report_on(text: str, marks: list[Mark], topics: list[TopicStance] | None = None) -> dict[str, Any]:
    """A report that flags each sentence holding the words of a mark."""
    sentences = []
    for start, end, _ in split_sentences(text):
        words, kind, quoted = next((mark for mark in marks if mark[0] in text[start:end]), ("", None, False))
        at = text.index(words, start)
        spans = [Span(at, at + len(words))] if words else []
        sentences.append(Sentence(text[start:end], start, end, 0.9 if kind else 0.1, bool(kind), kind, spans, quoted))
    return Report("ok", text, {}, sentences=sentences, topics=topics or []).to_dict()


class ScriptedServer(ThreadingHTTPServer):
    token = "a token for tests"

    def __init__(self, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.port = self.server_address[1]
        self.health: dict[str, Any] = {"service": "prism-local", "api": 1, "state": "ready"}
        self.page = ""
        self.retry_after_s = 1
        self.marks: list[Mark] = []
        self.topics: list[TopicStance] = []
        self.answer: Callable[[dict[str, Any]], tuple[int, Any]] = self.analyze
        self.posts: list[dict[str, Any]] = []
        """Those to /v1/analyze."""
        self.other_answers: dict[str, Any] = {
            "/v1/corrections": {"id": "1", "label": "none", "earlier": []},
            "/v1/corrections/lookup": {"corrections": []},
        }
        self.headers_seen: list[str] = []
        self.may_answer = threading.Event()
        self.may_answer.set()
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.may_answer.set()
        self.shutdown()
        self.server_close()

    def analyze(self, request: dict[str, Any]) -> tuple[int, Any]:
        if "text" in request:
            return 200, report_on(request["text"], self.marks, self.topics if request.get("stance", True) else [])
        article = extract_article(request["html"], request["url"])
        if article is None:
            return 200, Report("not_article", "", {}).to_dict()
        return 200, report_on(article.text, self.marks)

    def reply_with(self, report: dict[str, Any]) -> None:
        self.answer = lambda _: (200, report)


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedServer

    def do_GET(self) -> None:
        if not self.path.startswith("/v1/"):
            return self._send(200, self.server.page, "text/html")
        self.server.headers_seen.append(self.path + str(self.headers))
        if not self.path.startswith("/v1/health"):
            return self._send(200, self.server.other_answers.get(self.path, {}))
        nonce = parse_qs(urlsplit(self.path).query)["nonce"][0]
        message = f"prism-local:{self.server.port}:{nonce}"
        proof = hmac.new(self.server.token.encode(), message.encode(), "sha256").hexdigest()
        self._send(200, {"proof": proof, **self.server.health})

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/analyze":
            return self._send(200, self.server.other_answers.get(self.path, {}))
        self.server.posts.append(request)
        self.server.may_answer.wait()
        with suppress(ConnectionResetError):  # An answer raises it to hang up.
            self._send(*self.server.answer(request))

    def _send(self, status: int, body: Any, kind: str = "application/json") -> None:
        try:
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Retry-After", str(self.server.retry_after_s))
            self.end_headers()
            self.wfile.write((body if kind == "text/html" else json.dumps(body)).encode())
        except ConnectionError:
            pass  # The extension hangs up on a request that it no longer wants.

    def log_message(self, *_: object) -> None:
        pass
