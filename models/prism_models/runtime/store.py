"""Keeps built models in the user's cache, keyed by the hash of their weights, and rebuilds damaged ones."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import platformdirs
from filelock import FileLock

from prism_models.errors import ModelError
from prism_models.runtime.checkpoint import SHIPPED, Manifest, checkpoint_hash
from prism_models.runtime.checksums import is_intact, seal
from prism_models.runtime.disk import Need, check_room, in_words
from prism_models.runtime.downloads import bytes_left
from prism_models.runtime.files import replacing
from prism_models.runtime.hub import download_missing, fetch, hub_cache, missing_files
from prism_models.runtime.progress import doing
from prism_models.runtime.pruning import keep_in_use, prune

KINDS = ("hierbias", "prism", "embedder")
BUILT_SHARE = 0.3
"""Of a base model's size: int8 takes a quarter of float32's, and the heads and the vocabulary come on top."""

log = logging.getLogger("prism_models")


def cache_folder() -> Path:
    return Path(os.environ.get("PRISM_LOCAL_CACHE") or platformdirs.user_cache_dir("prism-local")) / "v1"


def pack_vectors_file(key: str) -> Path:
    return keep_in_use(cache_folder() / f"topics-{key}.npz")


def delete_pack_vectors() -> None:
    """Those of a pack that was mined from a library show what its owner reads about."""
    for path in cache_folder().glob("topics-*.npz"):
        path.unlink(missing_ok=True)


def model_folder(kind: str, models: Path | None = None) -> Path:
    return model_folders([kind], models)[kind]


def model_folders(kinds: Sequence[str], models: Path | None = None) -> dict[str, Path]:
    """The built model of each kind: the one in `models` if it has one, and otherwise the shipped one.

    Ask for all that you need at once, so that a first run announces, and counts, one download.
    """
    if models is not None and not any((models / name).is_dir() for name in KINDS):
        raise ModelError(f"{models} holds no hierbias or prism folder. Write one with `prism-train export`.")
    exported = {kind: models / kind for kind in kinds if models and (models / kind).is_dir()}
    for folder in exported.values():
        if not is_intact(folder):
            raise ModelError(f"{folder} is damaged or is not an exported model. Run `prism-train export` again.")
    shipped = {kind: built_folder(SHIPPED / kind) for kind in KINDS}
    cached = {kind: keep_in_use(shipped[kind]) for kind in kinds if kind not in exported}
    prune(cache_folder(), spared=shipped.values())
    if unbuilt := {SHIPPED / kind: folder for kind, folder in cached.items() if not is_intact(folder)}:
        try:
            _build_into_cache(unbuilt)
        except OSError as error:
            advice = "Free space, or move it with PRISM_LOCAL_CACHE and HF_HUB_CACHE."
            raise ModelError(f"Cannot write the model cache ({error}). {advice}") from error
    return cached | exported


def built_folder(checkpoint: Path) -> Path:
    return cache_folder() / f"{Manifest.load(checkpoint).kind}-{checkpoint_hash(checkpoint)}"


def build_needs(checkpoints: Iterable[Path]) -> tuple[Need, Need]:
    """The room for the base models that are still to be downloaded, and for what is built from them."""
    bases = [Manifest.load(checkpoint).base for checkpoint in checkpoints]
    downloaded = bytes_left(missing_files(bases))
    built = round(BUILT_SHARE * sum(sum(base.sizes.values()) for base in bases))
    return Need(hub_cache(), downloaded, "HF_HUB_CACHE"), Need(cache_folder(), built, "PRISM_LOCAL_CACHE")


def _build_into_cache(folders: dict[Path, Path]) -> None:
    """`folders` gives each checkpoint's place."""
    downloaded, built = build_needs(folders)
    check_room([downloaded, built])
    cache_folder().mkdir(parents=True, exist_ok=True)
    if downloaded.size:
        sizes = in_words(downloaded.size), in_words(downloaded.size + built.size)
        log.warning("The first run downloads %s from Hugging Face, and needs about %s of disk.", *sizes)
    download_missing(Manifest.load(checkpoint).base for checkpoint in folders)
    with doing("Preparing the models"):
        for checkpoint, folder in folders.items():
            with FileLock(f"{folder}.lock"):
                if not is_intact(folder):  # Another process may have built it while we waited.
                    _announce(Manifest.load(checkpoint), folder)
                    build(checkpoint, folder)


def _announce(manifest: Manifest, folder: Path) -> None:
    if folder.exists():
        log.warning("The cached %s model is damaged; rebuilding it.", manifest.kind)
    else:
        log.warning("Building the %s model from %s (first run only).", manifest.kind, manifest.base.name)


def build(checkpoint: Path, folder: Path) -> None:
    """Replaces `folder` with the built checkpoint. It appears whole or not at all."""
    fetch(Manifest.load(checkpoint).base)  # Here, so that the user sees the download's progress.
    with replacing(folder) as draft:
        # Converting takes most of a gigabyte, and `ctranslate2.specs` imports torch wherever it is installed.
        # A child process keeps both out of the server.
        command = [sys.executable, "-P", "-m", "prism_models.runtime.convert", str(checkpoint), str(draft)]
        result = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        if result.returncode:
            cause = result.stderr.strip().rpartition("\n")[2] or "it was stopped, perhaps for lack of memory"
            raise ModelError(f"Could not build the model in {checkpoint}: {cause}")
        seal(draft)
