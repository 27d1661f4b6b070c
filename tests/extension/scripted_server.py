"""A stand-in for the server, for what the real one cannot be made to do on cue: stall, refuse, flag every type."""

import hmac
import json
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

from prism_local.extraction import extract_article
from prism_local.report import Report, Sentence, Source, Span, Summary, TopicStance
from prism_local.text.sentences import split_sentences


class Mark(NamedTuple):
    words: str
    type: str | None
    voice: str = "writer"
    speaker: str | None = None
    in_article: bool = True


def report_on(text: str, marks: Sequence[tuple], title: str | None = None, **fields: Any) -> dict[str, Any]:
    """A report that flags each sentence holding the words of a `Mark`."""

    def sentence(text: str, start: int, end: int) -> Sentence:
        found = (Mark(*mark) for mark in marks if mark[0] in text[start:end])
        words, kind, voice, speaker, in_article = next(found, Mark("", None))
        at = text.index(words, start)
        spans, bias = ([Span(at, at + len(words))], 0.9) if kind else ([], 0.1)
        return Sentence(
            text[start:end], start, end, bias, bool(kind), kind, spans, voice == "quoted", voice, speaker, in_article
        )

    sentences = [sentence(text, start, end) for start, end, _ in split_sentences(text)]
    fields |= {"headline": sentence(title, 0, len(title)) if title else None, "summary": Summary(len(sentences))}
    return Report("ok", text, {}, title, sentences=sentences, **fields).to_dict()


class ScriptedServer(ThreadingHTTPServer):
    token = "a token for tests"

    def __init__(self, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.port = self.server_address[1]
        self.health: dict[str, Any] = {"service": "prism-local", "api": 1, "state": "ready"}
        self.page = ""
        self.retry_after_s = 1
        self.marks: list[tuple] = []
        self.sources: list[Source] = []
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
        text, title, url = request.get("text"), request.get("title"), request.get("url")
        if text is None:
            if not (article := extract_article(request["html"], url)):
                return 200, Report("not_article", "", {}).to_dict()
            text, title = article.text, title or article.title
        topics = self.topics if request.get("stance", True) else []
        report = report_on(text, self.marks, title, url=url, topics=topics, sources=self.sources)
        return 200, report | {"sentences": report["sentences"][: request.get("first")]}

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
