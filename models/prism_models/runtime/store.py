"""Keeps built models in the user's cache, keyed by the hash of their weights, and rebuilds damaged ones."""

import json
import logging
import os
import subprocess
import sys
from pathlib import Path

import platformdirs
from filelock import FileLock

from prism_models.errors import ModelError
from prism_models.runtime.checkpoint import SHIPPED, Manifest, checkpoint_hash
from prism_models.runtime.files import replacing
from prism_models.runtime.hub import fetch, file_hash

CHECKSUMS = "checksums.json"
KINDS = ("hierbias", "prism", "embedder")

log = logging.getLogger("prism_models")


def cache_folder() -> Path:
    return Path(os.environ.get("PRISM_LOCAL_CACHE") or platformdirs.user_cache_dir("prism-local")) / "v1"


def pack_vectors_file(key: str) -> Path:
    return cache_folder() / f"topics-{key}.npz"


def delete_pack_vectors() -> None:
    """Those of a pack that was mined from a library show what its owner reads about."""
    for path in cache_folder().glob(pack_vectors_file("*").name):
        path.unlink(missing_ok=True)


def model_folder(kind: str, models: Path | None = None) -> Path:
    """The built model of one kind: the one in `models` if it has one, and otherwise the shipped one."""
    if models is not None and not any((models / name).is_dir() for name in KINDS):
        raise ModelError(f"{models} holds no hierbias or prism folder. Write one with `prism-train export`.")
    if models is None or not (models / kind).is_dir():
        return cached_build(SHIPPED / kind)
    if not is_intact(models / kind):
        raise ModelError(f"{models / kind} is damaged or is not an exported model. Run `prism-train export` again.")
    return models / kind


def built_folder(checkpoint: Path) -> Path:
    return cache_folder() / f"{Manifest.load(checkpoint).kind}-{checkpoint_hash(checkpoint)}"


def cached_build(checkpoint: Path) -> Path:
    manifest, folder = Manifest.load(checkpoint), built_folder(checkpoint)
    if is_intact(folder):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if is_intact(folder):  # Another process built it while we waited.
                return folder
            if folder.exists():
                log.warning("The cached %s model is damaged; rebuilding it.", manifest.kind)
            else:
                log.warning("Building the %s model from %s (first run only).", manifest.kind, manifest.base.name)
            build(checkpoint, folder)
    except OSError as error:
        raise ModelError(f"Cannot write the model cache ({error}). Free space, or set PRISM_LOCAL_CACHE.") from error
    return folder


def build(checkpoint: Path, folder: Path) -> None:
    """Replaces `folder` with the built checkpoint. It appears whole or not at all."""
    fetch(Manifest.load(checkpoint).base)  # Here, so that the user sees the download's progress.
    with replacing(folder) as draft:
        # Converting takes over a gigabyte, and `ctranslate2.specs` imports torch wherever it is installed.
        # A child process keeps both out of the server.
        command = [sys.executable, "-P", "-m", "prism_models.runtime.convert", str(checkpoint), str(draft)]
        result = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        if result.returncode:
            cause = result.stderr.strip().rpartition("\n")[2] or "it was stopped, perhaps for lack of memory"
            raise ModelError(f"Could not build the model in {checkpoint}: {cause}")
        (draft / CHECKSUMS).write_text(json.dumps({path.name: file_hash(path) for path in sorted(draft.iterdir())}))


def is_intact(folder: Path) -> bool:
    try:
        checksums = json.loads((folder / CHECKSUMS).read_bytes())
        return "model.bin" in checksums and all(file_hash(folder / name) == hash for name, hash in checksums.items())
    except (OSError, ValueError, TypeError, AttributeError):
        return False
