"""How alike articles' words are, by TF-IDF among those articles alone, so that their common subject counts little."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

CHARS = 3000
COUNT_BITS = 4
_MOST = 2**COUNT_BITS - 1
_STORED = np.dtype("<u4")
_WORD = re.compile(r"[^\W\d_]{2,}")


def words_in(title: str | None, text: str) -> bytes:
    """A number for each distinct word: its checksum, with its count in the lowest bits. The title counts twice."""
    counts = Counter(_WORD.findall(f"{(title or '')[:CHARS]} ".lower() * 2 + text[:CHARS].lower()))
    numbers = [zlib.crc32(word.encode()) & ~_MOST | min(count, _MOST) for word, count in counts.items()]
    return np.array(numbers, _STORED).tobytes()


def wording_cosines(own: bytes, others: Sequence[bytes]) -> list[float]:
    articles = [own, *others]
    numbers = np.frombuffer(b"".join(articles), _STORED)
    owners = np.repeat(np.arange(len(articles)), [len(each) // _STORED.itemsize for each in articles])
    _, words, users = np.unique(numbers >> COUNT_BITS, return_inverse=True, return_counts=True)
    weights = (1 + np.log(numbers & _MOST)) * np.log((len(articles) + 1) / np.minimum(users, len(articles)))[words]
    first = np.bincount(words, weights * (owners == 0))
    products, squares = (np.bincount(owners, weights * by, len(articles)) for by in (first[words], weights))
    return (products / (np.sqrt(squares * squares[0]) + 1e-9))[1:].tolist()
