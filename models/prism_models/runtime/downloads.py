"""Downloads from the hub that go on where they stopped. The client's own start again after an interruption."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock
from tqdm import tqdm

from prism_models.errors import ModelError
from prism_models.runtime.files import file_hash
from prism_models.runtime.progress import counting


class RemoteFile(NamedTuple):
    repository: str
    revision: str | None
    name: str
    size: int | None
    sha256: str | None
    target: Path

    @property
    def partial(self) -> Path:
        return self.target.with_name(f".{self.target.name}.part")

    def received(self) -> int:
        """The bytes that an earlier run left, if they can be the start of this file."""
        size = self.partial.stat().st_size if self.partial.exists() else 0
        return size if size <= (self.size or 0) else 0


def hub_client() -> Any:
    """Imported late, as that slows a start. It reads its settings as it is imported."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub.constants
    import huggingface_hub.file_download

    return huggingface_hub


@contextmanager
def hub_errors(name: str, advice: str) -> Iterator[Any]:
    """Yields the client, and turns whatever it raises into one line. Its errors share no base class."""
    client = hub_client()
    client.logging.set_verbosity_error()
    try:
        yield client
    except Exception as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0][:160].rstrip(".") or type(error).__name__
        raise ModelError(f"Could not download {name} ({cause}). {advice}") from error


def bytes_left(files: Iterable[RemoteFile]) -> int:
    """Of the files whose size is known."""
    return sum(file.size - file.received() for file in files if file.size)


def download(files: Sequence[RemoteFile], step: str, advice: str) -> None:
    """With one count of progress for all. A file appears at its target only when it is whole and checked."""
    total = sum(file.size or 0 for file in files) if all(file.size for file in files) else None
    finished = 0
    with counting(step, total, files[0].received()) as reach:

        def report(done: int) -> None:
            reach(finished + done)

        for file in files:
            file.target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(file.target.with_name(".prism-local.lock")):
                if not file.target.exists():  # Another process may have fetched it while we waited.
                    _complete(file, report, advice)
            finished += file.target.stat().st_size
            reach(finished)


def _complete(file: RemoteFile, report: Callable[[int], None], advice: str) -> None:
    received = file.received()
    with file.partial.open("ab" if received else "wb") as output, hub_errors(file.repository, advice) as client:
        client.file_download.http_get(
            client.hf_hub_url(file.repository, file.name, revision=file.revision),
            output,
            resume_size=received,
            expected_size=file.size,
            headers=client.file_download.build_hf_headers(),
            tqdm_class=_bar_that_tells(report),
        )
    if file.sha256 and file_hash(file.partial) != file.sha256:
        file.partial.unlink()
        raise ModelError(f"The downloaded {file.name} of {file.repository} has the wrong hash. {advice}")
    file.partial.replace(file.target)


def _bar_that_tells(report: Callable[[int], None]) -> type[tqdm]:
    """The client tells of progress only to a class of bar. This one draws nothing, and passes its count on."""

    class Bar(tqdm):
        def __init__(self, initial: int = 0, **appearance: Any) -> None:
            super().__init__(initial=initial, disable=True)

        def update(self, n: int = 1) -> None:
            self.n += n
            report(self.n)

    return Bar
