"""The files of one batch. JSON Lines and CSV grow in place; Parquet and the embeddings are made at the end."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from prism_local.batch.embeddings import write_embeddings
from prism_local.batch.job import Result
from prism_local.batch.journal import Journal, holds_data, not_ours, open_private
from prism_local.batch.layouts import CSV_OPENING, JSON_OPENING, csv_lines, json_lines
from prism_local.errors import InputError, PrismError, needs_extra
from prism_models.pack import Pack
from prism_models.runtime.files import replacing

FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".parquet": "parquet"}


class Output:
    """Making one checks the paths and changes nothing."""

    def __init__(self, path: Path, by: str, embeddings: Path | None) -> None:
        if path.suffix.lower() not in FORMATS:
            raise InputError(f"The suffix of {path} names no format. End it in .jsonl, .csv or .parquet.")
        if embeddings and embeddings.suffix.lower() != ".npz":
            raise InputError(f"The embeddings are written as a NumPy archive. End {embeddings} in .npz.")
        for given in filter(None, (path, embeddings)):
            if not given.parent.is_dir():
                raise InputError(f"There is no folder {given.parent}. Make it first.")
        self.path, self._by, self._embeddings, self._format = path, by, embeddings, FORMATS[path.suffix.lower()]
        self._journal, self._stream = Journal(path), path
        self._own: Sequence[str] = ()
        self._made_last = [embeddings] if embeddings else []
        if self._format == "parquet":
            with needs_extra("tables", "Parquet"):
                import pyarrow  # noqa: F401  Now, and not when the work is done.
            self._stream = path.with_name(f"{path.name}.partial")
            self._made_last.append(path)
        for taken in filter(holds_data, (self._stream, *self._made_last)):
            if not self._journal.identity() or (taken != self._stream and not self._journal.made(taken)):
                raise not_ours(taken)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """The locks lie beside the files, where a run of another user or data folder finds them too."""
        with ExitStack() as stack:
            for path in filter(None, (self.path, self._embeddings)):
                stack.enter_context(_locking(path))
            yield

    def resume(self, identity: dict[str, Any], own: Sequence[str]) -> Counter[str]:
        """Makes ready to add to an earlier run or to begin. Returns the statuses of the articles that are done.

        `own` names the user's own columns.
        """
        self._own = own
        identity = identity | {"--by": self._by, "choice of --embeddings": bool(self._embeddings)}
        earlier = self._journal.identity() or {}
        existing = list(filter(holds_data, (self.path, self._stream, *self._made_last)))
        if existing and (changed := [name for name, value in identity.items() if earlier.get(name) != value]):
            raise InputError(
                f"{existing[0]} comes from a run with another {' and another '.join(changed)}, so this one cannot "
                "resume it. It was left as it is. Finish it as it was begun, choose another name, or delete it."
            )
        with _writing(self.path):
            if holds_data(self._stream):
                self._journal.reconcile(self._stream, CSV_OPENING if self._format == "csv" else JSON_OPENING)
            elif not holds_data(self.path):
                self._journal.start(identity)
                if self._embeddings in existing:
                    self._journal.claim(self._embeddings)
        return Counter(entry.status for entry in self._journal.entries())

    def add(self, result: Result) -> None:
        data = (csv_lines if self._format == "csv" else json_lines)(result, self._by, self._own)
        with _writing(self.path):
            self._journal.add(data, result.report.status, result.embedding)
            with open_private(self._stream, "ab") as file:
                file.write(data)

    def finish(self, pack: Pack) -> None:
        if self._embeddings:
            rows = (entry.embedding for entry in self._journal.entries())
            self._make(self._embeddings, lambda draft: write_embeddings(draft, rows, pack))
        if self._format == "parquet" and self._stream.exists():
            from prism_local.batch.parquet import write_parquet

            self._make(self.path, lambda draft: write_parquet(draft, self._stream, self._by))
            self._stream.unlink()

    def _make(self, path: Path, write: Callable[[Path], None]) -> None:
        """The file appears whole or not at all."""
        if holds_data(path):
            if self._journal.made(path):
                return
            raise not_ours(path)
        with _writing(path), replacing(path, private=True) as draft:
            write(draft)
            self._journal.claim(draft)


@contextmanager
def _locking(path: Path) -> Iterator[None]:
    real = path.resolve()
    lock = real.with_name(f".{real.name}.lock")
    busy = InputError(f"Another batch is writing {path}. Let it finish, or stop it first.")
    with _writing(path):
        try:
            held = FileLock(lock).acquire(timeout=0)
        except Timeout:
            raise busy from None
    with held:
        if not lock.exists():  # It was opened just as another run removed it, so it would keep nobody out.
            raise busy
        try:
            yield
        finally:
            with suppress(OSError):  # Windows refuses, and there filelock removes it.
                lock.unlink()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "Check the free space, and that no other program has it open. The same command resumes."
        raise PrismError(f"Cannot write {path}: {error.strerror or error}. {advice}") from error
