"""Fetches the public base models that our adapters are merged into, and checks them against their hashes."""

import hashlib
import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from prism_models.errors import ModelError
from prism_models.runtime.progress import counting

BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
FOLDER_VARIABLE = "PRISM_LOCAL_BASE_MODELS"

_ADVICE = f"Check the connection and try again, or set {FOLDER_VARIABLE} to a folder that holds it."

log = logging.getLogger("prism_models")


@dataclass(frozen=True)
class BaseModel:
    name: str
    """A hub name or a folder."""
    revision: str | None = None
    sha256: dict[str, str] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)
    """Of each file, in bytes, so that a download can be announced. They count in no version."""


class BaseFile(NamedTuple):
    base: BaseModel
    name: str


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def pin(name: str) -> BaseModel:
    """Records what `name` holds today, so that an adapter trained on it is never merged into anything else."""
    paths = fetch(BaseModel(name))
    hashes = {file: file_hash(path) for file, path in paths.items()}
    sizes = {file: path.stat().st_size for file, path in paths.items()}
    if Path(name).is_dir():
        return BaseModel(str(Path(name).resolve()), None, hashes, sizes)
    return BaseModel(name, None if os.environ.get(FOLDER_VARIABLE) else paths["config.json"].parent.name, hashes, sizes)


def fetch(base: BaseModel) -> dict[str, Path]:
    """The path of each of `BASE_FILES`, from a folder, the hub's cache or the hub."""
    if folder := _local_folder(base):
        return _from_folder(base, folder)
    return {file: _from_hub(base, file) for file in BASE_FILES}


def hub_cache() -> Path:
    return Path(_client().constants.HF_HUB_CACHE)


def missing_files(bases: Iterable[BaseModel]) -> list[BaseFile]:
    """Those that `fetch` would download, each once. It uses no network."""
    distinct = {(base.name, base.revision): base for base in bases if not _local_folder(base)}
    return [
        BaseFile(base, file)
        for base in distinct.values()
        for file in BASE_FILES
        if not isinstance(_client().try_to_load_from_cache(base.name, file, revision=base.revision), str)
    ]


def total_size(files: Iterable[BaseFile]) -> int | None:
    """None if a size was not recorded."""
    sizes = [base.sizes.get(name) for base, name in files]
    return None if None in sizes else sum(filter(None, sizes))


def download(files: list[BaseFile]) -> None:
    """Into the hub's cache, with one count of progress for all."""
    finished = 0

    def report(done: int) -> None:
        reach(finished + done)

    with counting("Downloading the models", total_size(files)) as reach:
        for base, name in files:
            finished += _download(base, name, tqdm_class=bar_that_tells(report)).stat().st_size
            reach(finished)


def bar_that_tells(report: Callable[[int], None]) -> Any:
    """The hub client tells of progress only to a class of bar. This one draws nothing, and passes its count on."""

    class Bar(tqdm):
        def __init__(self, total: int | None = None, initial: int = 0, **appearance: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: int = 1) -> None:
            self.n += n
            report(self.n)

    return Bar


@contextmanager
def hub_errors(name: str, advice: str) -> Iterator[None]:
    """Turns whatever a download raises into one line. The hub client's errors share no base class."""
    _client().logging.set_verbosity_error()
    try:
        yield
    except Exception as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0][:160].rstrip(".") or type(error).__name__
        raise ModelError(f"Could not download {name} ({cause}). {advice}") from error


def _local_folder(base: BaseModel) -> Path | None:
    if Path(base.name).is_dir():
        return Path(base.name)
    return Path(root) / base.name.rpartition("/")[2] if (root := os.environ.get(FOLDER_VARIABLE)) else None


def _is_intact(base: BaseModel, path: Path) -> bool:
    return path.is_file() and (path.name not in base.sha256 or file_hash(path) == base.sha256[path.name])


def _from_folder(base: BaseModel, folder: Path) -> dict[str, Path]:
    for file in BASE_FILES:
        if not _is_intact(base, folder / file):
            raise ModelError(f"{folder / file} is missing or is not the expected file. Copy it from {base.name}.")
    return {file: folder / file for file in BASE_FILES}


def _from_hub(base: BaseModel, file: str) -> Path:
    if _is_intact(base, path := _download(base, file)):
        return path
    log.warning("The stored %s of %s is damaged; downloading it again.", file, base.name)
    if _is_intact(base, path := _download(base, file, force_download=True)):
        return path
    raise ModelError(f"The downloaded {file} of {base.name} has the wrong hash. {_ADVICE}")


def _download(base: BaseModel, file: str, **options: Any) -> Path:
    with hub_errors(base.name, _ADVICE):
        return Path(_client().hf_hub_download(base.name, file, revision=base.revision, **options))


def _client() -> Any:
    """Imported late, as that slows a start. It reads its settings as it is imported."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub.constants

    return huggingface_hub
