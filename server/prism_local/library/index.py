"""Finds the nearest vectors: exactly, or through an HNSW graph that a large library keeps beside its database.

The graph is only a cache. Whatever it lacks, because it is missing, outdated or damaged, is searched exactly.
"""

import hashlib
import threading
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from prism_local.library.database import LibraryError
from prism_local.library.graphs import Arrays, Settings, read_graph, write_graph
from prism_local.library.store import MAX_ID, Library
from prism_local.userdata.records import Format
from prism_local.userdata.storage import locked
from prism_models.runtime.files import replacing

MAX_EXACT = 20_000
"""A graph is built, or extended, once this many vectors lie outside it. So many take a few milliseconds to scan."""
LINKS, BUILD_BREADTH, SEARCH_BREADTH = 16, 100, 400
"""hnswlib's M, ef_construction and ef."""
GRAPH, RECORD = "index.hnsw", "index.json"


@dataclass(frozen=True)
class _Built:
    """What the graph was built from."""

    generation: str
    last_id: int
    sha256: str
    settings: Settings
    arrays: Arrays


def _outdated(fields: dict[str, Any]) -> dict[str, Any]:
    """Version 1 describes a file in hnswlib's own format. The next import builds the graph again."""
    return fields | {"generation": "", "settings": {}, "arrays": {}}


_BUILT = Format(_Built, "Search is exact until you run `prism-local library reindex`.", [_outdated])


class VectorIndex:
    """Keeps up with one library from search to search. Safe to share between threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.clear()

    def clear(self) -> None:
        """Drops the vectors that it holds in memory."""
        with self._lock:
            self._state: object = None
            self._graph: Any = None
            self._last_id = self._held = 0
            self._ids, self._vectors = np.empty(0, np.int64), np.empty(0, np.float32)

    def load(self, library: Library) -> None:
        """Reads now what the next search would."""
        with self._lock:
            self._catch_up(library)

    def search(self, library: Library, query: np.ndarray, count: int, up_to: int = MAX_ID) -> list[tuple[int, float]]:
        """The ids of the `count` nearest articles with their cosines, the nearest first.

        Articles after the id `up_to` are left out, unless the graph holds them.
        """
        with self._lock:
            self._catch_up(library)
            held = int(np.searchsorted(self._ids[: self._held], up_to, "right"))
            similarities = self._vectors[:held] @ query if held else np.empty(0)
            best = np.argpartition(-similarities, count)[:count] if count < held else slice(held)
            found = list(zip(self._ids[best].tolist(), similarities[best].tolist(), strict=True))
            if self._graph is not None:
                ids, distances = self._graph.knn_query(query, min(count, self._graph.element_count), num_threads=1)
                found += zip(ids[0].tolist(), (1 - distances[0]).tolist(), strict=True)
        return sorted(found, key=lambda pair: (-pair[1], pair[0]))[:count]

    def _catch_up(self, library: Library) -> None:
        state = library.generation(), (record := _record(library))
        if state != self._state:
            self._graph = _load(library.folder, record)
            self._last_id = record.last_id if record and self._graph is not None else 0
            self._held, self._state = 0, state
            self._ids, self._vectors = np.empty(0, np.int64), np.empty(0, np.float32)
        if rows := list(library.vectors(self._last_id)):
            ids, vectors = zip(*rows, strict=True)
            start, end = self._held, self._held + len(ids)
            if end > len(self._ids):  # With room to spare, or each new article would copy all the others.
                room = end + end // 8
                self._ids, self._vectors = np.resize(self._ids, room), np.resize(self._vectors, (room, len(vectors[0])))
            self._ids[start:end], self._vectors[start:end] = ids, vectors
            self._held, self._last_id = end, ids[-1]


def wants_graph(library: Library) -> bool:
    covered = record.last_id if (record := _record(library)) else 0
    return library.db.table("vectors").count_where("id > ?", [covered]) >= MAX_EXACT


def has_hnswlib() -> bool:
    return find_spec("hnswlib") is not None


def build_graph(library: Library, afresh: bool = False) -> None:
    """Brings the graph up to date with SQLite, in one step."""
    import hnswlib

    generation, record = library.generation(), None if afresh else _record(library)
    graph = _load(library.folder, record)
    rows = library.vectors(record.last_id if record and graph is not None else 0)
    last_id = 0
    while batch := list(islice(rows, MAX_EXACT)):
        ids, vectors = zip(*batch, strict=True)
        if graph is None:
            graph = hnswlib.Index("ip", len(vectors[0]))
            graph.init_index(len(ids), LINKS, BUILD_BREADTH)
        graph.resize_index(graph.element_count + len(ids))
        graph.add_items(np.stack(vectors), ids)
        last_id = ids[-1]
    with locked("library"):  # Wiping holds it too, so no deleted vector is written after its file was removed.
        if last_id and library.generation() == generation:
            _BUILT.write(library.folder / RECORD, _Built(generation, last_id, *_save(graph, library.folder)))


def _save(graph: Any, folder: Path) -> tuple[str, Settings, Arrays]:
    try:
        with replacing(folder / GRAPH, private=True) as draft:
            settings, arrays = write_graph(graph, draft)
            return _checksum(draft), settings, arrays
    except OSError as error:
        advice = "The articles are stored and searchable."
        raise LibraryError(f"Cannot write the index in {folder}: {error.strerror}. {advice}") from error


def _record(library: Library) -> _Built | None:
    record = _BUILT.read(library.folder / RECORD)
    return record if record and record.generation == library.generation() else None


def _load(folder: Path, record: _Built | None) -> Any:
    if not record or not has_hnswlib():
        return None
    with locked("library"):
        # hnswlib trusts the file, and can crash the process on a damaged one.
        if not (folder / GRAPH).exists() or _checksum(folder / GRAPH) != record.sha256:
            if _BUILT.read(folder / RECORD) == record:
                (folder / RECORD).unlink()  # So that the next import builds it again.
            return None
        graph = read_graph(folder / GRAPH, record.settings, record.arrays)
    graph.set_ef(SEARCH_BREADTH)
    return graph


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
