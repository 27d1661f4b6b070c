"""Fetches the public base models that our adapters are merged into, and checks them against their hashes."""

import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from prism_models.errors import ModelError
from prism_models.runtime.downloads import RemoteFile, download, hub_client, hub_errors
from prism_models.runtime.files import file_hash

BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
FOLDER_VARIABLE = "PRISM_LOCAL_BASE_MODELS"

_STEP = "Downloading the models"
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
    download_missing([base])
    return {file: _from_hub(base, file) for file in BASE_FILES}


def hub_cache() -> Path:
    return Path(hub_client().constants.HF_HUB_CACHE)


def missing_files(bases: Iterable[BaseModel]) -> list[RemoteFile]:
    """The pinned files that the hub's cache lacks, each once. It uses no network."""
    files: dict[Path, RemoteFile] = {}
    for base in bases:
        if base.revision and not _local_folder(base):
            # Plain files in a snapshot's folder are how the client itself fills its cache where there are no symlinks.
            folder = hub_cache() / f"models--{base.name.replace('/', '--')}" / "snapshots" / base.revision
            files |= {folder / name: _remote(base, folder / name) for name in BASE_FILES}
    return [file for target, file in files.items() if not target.exists()]


def download_missing(bases: Iterable[BaseModel]) -> None:
    if files := missing_files(bases):
        download(files, _STEP, _ADVICE)


def _remote(base: BaseModel, target: Path) -> RemoteFile:
    name = target.name
    return RemoteFile(base.name, base.revision, name, base.sizes.get(name), base.sha256.get(name), target)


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
    with hub_errors(base.name, _ADVICE) as client:
        path = Path(client.hf_hub_download(base.name, file, revision=base.revision))
    if not _is_intact(base, path):
        log.warning("The stored %s of %s is damaged; downloading it again.", file, base.name)
        path.unlink(missing_ok=True)
        download([_remote(base, path)], _STEP, _ADVICE)
    return path
