"""What a start checks, and what it prunes."""

import os
import shutil
import time

import pytest
from filelock import FileLock

from prism_models.runtime import checksums, pruning, store
from prism_models.runtime.checkpoint import SHIPPED
from prism_models.runtime.files import DRAFT_SUFFIX

DAY_S = 24 * 3600


def model(folder):
    folder.mkdir(parents=True)
    (folder / "model.bin").write_bytes(b"weights")
    checksums.seal(folder)
    return folder


def aged(path, days):
    for each in (*path.glob("*"), path):
        os.utime(each, (time.time() - days * DAY_S,) * 2)
    return path


@pytest.fixture
def hashed(monkeypatch):
    names, real = [], checksums.file_hash
    monkeypatch.setattr(checksums, "file_hash", lambda path: (names.append(path.name), real(path))[1])
    return names


def test_unchanged_files_are_not_read_and_a_copy_is_read_once(tmp_path, hashed):
    folder = model(tmp_path / "built")
    hashed.clear()
    assert checksums.is_intact(folder) and not hashed
    (folder / checksums.STAMPS).unlink()  # As 0.2.0 built it.
    copy = shutil.copytree(folder, tmp_path / "copy")
    assert checksums.is_intact(copy) and checksums.is_intact(copy) and hashed == ["model.bin"]


@pytest.mark.parametrize("content", [b"", b"damaged", None])
def test_damage_shows_even_if_the_size_and_the_modification_time_are_kept(tmp_path, content):
    path = model(tmp_path / "built") / "model.bin"
    before = path.stat()
    time.sleep(0.02)  # A tick of the file system's clock.
    if content is None:
        path.unlink()
    else:
        path.write_bytes(content)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not checksums.is_intact(path.parent)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    embedder = store.model_folder("embedder")
    monkeypatch.setenv("PRISM_LOCAL_CACHE", str(tmp_path))
    aged(shutil.copytree(embedder, store.cache_folder() / embedder.name), 90)
    return store.cache_folder()


def test_a_start_prunes_only_our_own_files_that_nobody_has_used_for_a_month(cache):
    for name in ("topics-old.npz", "topics-recent.npz", "topics-asked.npz", "notes.txt", f"prism-{'0' * 12}.lock"):
        (cache / name).touch()
    stale = [f"prism-{'0' * 12}", f".prism-{'1' * 12}{DRAFT_SUFFIX}"]
    current, recent, read, building = store.built_folder(SHIPPED / "prism").name, *(f"prism-{c * 12}" for c in "abc")
    for name in (*stale, current, recent, read, building, "llm"):
        model(cache / name)
    before = {aged(path, 29 if path.name in (recent, "topics-recent.npz") else 31).name for path in cache.iterdir()}
    os.utime(cache / read / "model.bin", (time.time(), 0))  # All that a start of 0.2.0 leaves.
    store.pack_vectors_file("asked")
    with FileLock(cache / f"{building}.lock"):
        used = store.model_folder("embedder")
    assert before - {path.name for path in cache.iterdir()} == {*stale, f"{stale[0]}.lock", "topics-old.npz"}

    pruning.prune(cache, spared=[])  # As a copy with other models would.
    assert used.exists() and not (cache / current).exists()


def test_a_running_process_keeps_its_models_in_use(tmp_path, monkeypatch):
    monkeypatch.setattr(pruning, "RENEWAL_S", 0.01)
    pruning._start_renewing.cache_clear()
    folder = aged(pruning.keep_in_use(model(tmp_path / f"prism-{'0' * 12}")), 31)
    deadline = time.monotonic() + 30
    while folder.stat().st_mtime < time.time() - DAY_S and time.monotonic() < deadline:
        time.sleep(0.01)
    pruning.prune(tmp_path, spared=[])
    assert folder.exists()
