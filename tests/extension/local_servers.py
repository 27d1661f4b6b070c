"""Servers that run in the test's own process: a news site, and the real application with the real models."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self
from unittest.mock import patch

from flask import request
from werkzeug.serving import make_server
from werkzeug.wrappers import Response

from prism_local.userdata.tokens import current_token
from prism_local.web.app import create_app
from prism_local.web.service import Service
from support.servers import free_port


class _InProcess:
    def __init__(self, app: Any, port: int) -> None:
        logging.getLogger("werkzeug").setLevel(logging.CRITICAL)
        self.port, self.url = port, f"http://127.0.0.1:{port}"
        self._server = make_server("127.0.0.1", port, app, threaded=True)
        threading.Thread(target=self._server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()


class Site(_InProcess):
    """Answers every address with `html`, also as a proxy."""

    def __init__(self) -> None:
        self.html, self.headers = "", {}
        super().__init__(lambda *call: Response(self.html, 200, self.headers, "text/html")(*call), free_port())


class WatchedServer(_InProcess):
    """The real server, with a record of what it is sent, and gates that hold its answers back."""

    def __init__(self, analyzer: Any) -> None:
        self.service, self.token = Service(analyzer), current_token()
        self.posts: list[tuple[str, Any]] = []
        self.refusals = 0
        """How often it has said "busy" or "loading"."""
        self.may_answer, self.may_judge = threading.Event(), threading.Event()
        self.may_answer.set()
        self.may_judge.set()
        port = free_port()
        app = create_app(self.service, port)
        app.before_request(self._watch)
        app.after_request(self._count)
        super().__init__(app, port)

    def __exit__(self, *_: object) -> None:
        self.may_answer.set()
        self.may_judge.set()
        super().__exit__()

    def sent_to(self, path: str) -> list[Any]:
        return [body for each, body in self.posts if each == path]

    def call(self, method: str, path: str, body: Any = None) -> Any:
        headers = {"Host": f"127.0.0.1:{self.port}", "Authorization": f"Bearer {self.token}"}
        return self._server.app.test_client().open(path, method=method, json=body, headers=headers).json

    @contextmanager
    def busy(self) -> Iterator[None]:
        """Leaves no room in the queue, so that the server turns every analysis away."""
        with patch.object(self.service._turns, "max_admitted", 0):
            yield

    def _count(self, response: Response) -> Response:
        self.refusals += response.status_code == 503
        return response

    def _watch(self) -> None:
        if request.method != "POST" or request.path.startswith("/v1/pairing"):
            return
        self.posts.append((request.path, request.json))
        if request.path == "/v1/analyze":
            (self.may_judge if request.json.get("stance", True) else self.may_answer).wait()
