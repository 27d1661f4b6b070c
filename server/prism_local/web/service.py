"""Shares one `Analyzer` among the request threads, and keeps it on the pack that the user chose."""

import logging
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

from flask import has_request_context, request

from prism_local.analyzer import Analyzer
from prism_local.errors import PrismError
from prism_local.library.background import Syncer
from prism_local.userdata.chosen_pack import chosen_file, read_choice
from prism_local.web.refusals import Refusal
from prism_local.web.turns import Turns
from prism_models.errors import ModelGoneError
from prism_models.pack import Pack
from prism_models.runtime.embedder import Embedder
from prism_models.runtime.encoder import unload_idle
from prism_models.runtime.progress import current_progress

MAX_ADMITTED = 20
"""Analyses running or waiting. Each holds a request thread."""
MAX_RUNNING = 2
"""One analysis already uses every core; the second lets short articles pass a huge one."""

_log = logging.getLogger(__name__)


class Service:
    def __init__(self, analyzer: Analyzer | None = None, follows_choice: bool = False) -> None:
        self.follows_choice = follows_choice
        self.analyzer = analyzer
        """None while the models load."""
        self.pack_problem: str | None = None
        """Why the chosen file, as it is now, is not the pack in use."""
        self.syncer = Syncer()
        self.forget_drafts()
        self._seen: object = None
        self._changing = threading.Lock()
        self._turns = Turns(MAX_ADMITTED, MAX_RUNNING)

    def forget_drafts(self) -> None:
        """The pages encrypt pasted text with this key, which is never stored: see `static/drafts.js`."""
        self.draft_key = secrets.token_bytes(32)

    @contextmanager
    def turn(self, even_if_abandoned: bool = False) -> Iterator[Analyzer]:
        """Waits for a turn, or refuses at once if the models are not ready or the queue is full.

        The analyzer that it gives keeps one pack to the end, whatever the user chooses meanwhile. A request loses its
        place when its client goes; one that stores something passes `even_if_abandoned`.
        """
        self._loaded()
        environ = request.environ if has_request_context() and not even_if_abandoned else {}
        with self._turns.take(environ.get("waitress.client_disconnected", lambda: False)):
            try:
                yield self.current()
            except ModelGoneError as error:
                _log.warning("%s Loading the models again.", error)
                with self._changing:
                    self.analyzer = self._seen = None
                raise _loading() from error

    def tend(self, load: Callable[[], Analyzer], idle_seconds: float) -> None:
        """Call it often. It unloads idle models, and loads them anew if their files went meanwhile."""
        unload_idle(idle_seconds)
        if self.analyzer is None:
            self.analyzer = load()

    def embedder(self) -> Embedder | None:
        """For work that no request waits for. None while the models load."""
        return analyzer.embedder if (analyzer := self.analyzer) else None

    def current(self) -> Analyzer:
        """The analyzer without a turn, to look at and not to run."""
        with self._changing:
            if self.follows_choice:
                self.analyzer = self._on_chosen_pack(self._loaded())
            return self._loaded()

    def _loaded(self) -> Analyzer:
        if self.analyzer is None:
            raise _loading()
        return self.analyzer

    def _on_chosen_pack(self, analyzer: Analyzer) -> Analyzer:
        try:
            if (state := _choice_state()) == self._seen:
                return analyzer
            self._seen = state
            path, problem = read_choice()
            if path and (pack := Pack.load(path)) != analyzer.pack:
                analyzer = analyzer.with_pack(pack)
        except (PrismError, OSError) as error:
            problem = str(error)
        if problem and problem != self.pack_problem:
            _log.warning("%s The pack in use is %s.", problem, analyzer.pack.version)
        self.pack_problem = problem
        return analyzer


def _loading() -> Refusal:
    message = "The models are still loading. Try again in a moment."
    return Refusal(503, "loading", message, progress=asdict(current_progress()))


def _choice_state() -> object:
    """Differs whenever the choice or the chosen file has changed."""
    path = chosen_file()
    try:
        stat = path.stat()
    except OSError:
        return path
    return path, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
