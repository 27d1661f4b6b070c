"""Fetches the public base models that our adapters are merged into, and checks them against their hashes."""

import hashlib
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from prism_models.errors import ModelError

BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
FOLDER_VARIABLE = "PRISM_LOCAL_BASE_MODELS"

log = logging.getLogger("prism_models")


@dataclass(frozen=True)
class BaseModel:
    name: str
    """A hub name or a folder."""
    revision: str | None = None
    sha256: dict[str, str] = field(default_factory=dict)


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def pin(name: str) -> BaseModel:
    """Records what `name` holds today, so that an adapter trained on it is never merged into anything else."""
    paths = fetch(BaseModel(name))
    hashes = {file: file_hash(path) for file, path in paths.items()}
    if Path(name).is_dir():
        return BaseModel(str(Path(name).resolve()), None, hashes)
    return BaseModel(name, None if os.environ.get(FOLDER_VARIABLE) else paths["config.json"].parent.name, hashes)


def fetch(base: BaseModel) -> dict[str, Path]:
    """The path of each of `BASE_FILES`, from a folder, the hub's cache or the hub."""
    if Path(base.name).is_dir():
        return _from_folder(base, Path(base.name))
    if os.environ.get(FOLDER_VARIABLE):
        return _from_folder(base, Path(os.environ[FOLDER_VARIABLE]) / base.name.rpartition("/")[2])
    return {file: _download(base, file) for file in BASE_FILES}


@contextmanager
def hub_errors(name: str, advice: str) -> Iterator[None]:
    """Turns whatever a download raises into one line. The hub client's errors share no base class."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub.utils import logging as hub_logging

    hub_logging.set_verbosity_error()
    try:
        yield
    except Exception as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0][:160].rstrip(".") or type(error).__name__
        raise ModelError(f"Could not download {name} ({cause}). {advice}") from error


def _is_intact(base: BaseModel, path: Path) -> bool:
    return path.is_file() and (path.name not in base.sha256 or file_hash(path) == base.sha256[path.name])


def _from_folder(base: BaseModel, folder: Path) -> dict[str, Path]:
    for file in BASE_FILES:
        if not _is_intact(base, folder / file):
            raise ModelError(f"{folder / file} is missing or is not the expected file. Copy it from {base.name}.")
    return {file: folder / file for file in BASE_FILES}


def _download(base: BaseModel, file: str) -> Path:
    advice = f"Check the connection and try again, or set {FOLDER_VARIABLE} to a folder that holds it."
    for force in (False, True):
        with hub_errors(base.name, advice):
            from huggingface_hub import hf_hub_download

            path = Path(hf_hub_download(base.name, file, revision=base.revision, force_download=force))
        if _is_intact(base, path):
            return path
        if not force:
            log.warning("The stored %s of %s is damaged; downloading it again.", file, base.name)
    raise ModelError(f"The downloaded {file} of {base.name} has the wrong hash. {advice}")
