"""Writes PRISM's embeddings as the archive that `scipy.sparse.load_npz` reads, without needing SciPy."""

from array import array
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from prism_models.pack import Pack

FORMAT = 1


def write_embeddings(path: Path, rows: Iterable[list[tuple[int, float]]], pack: Pack) -> None:
    scores, columns, ends = array("f"), array("i"), array("q", [0])
    for row in rows:
        columns.extend(column for column, _ in row)
        scores.extend(score for _, score in row)
        ends.append(len(scores))
    with path.open("wb") as file:
        np.savez_compressed(
            file,
            format=b"csr",
            shape=(len(ends) - 1, len(pack.topics)),
            data=scores,
            indices=columns,
            indptr=ends,
            topics=[topic.name for topic in pack.topics],
            topic_ids=[topic.id for topic in pack.topics],
            pack=pack.version,
            version=FORMAT,
        )
