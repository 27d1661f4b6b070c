"""A bounded cache in memory, so that a page seen again, or at another sensitivity, is not encoded again."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar
from weakref import WeakSet

Key = TypeVar("Key")
Value = TypeVar("Value")

_every: "WeakSet[Memo[Any, Any]]" = WeakSet()
_every_lock = threading.Lock()


def clear_memos() -> None:
    """Empties every memo of this process."""
    with _every_lock:
        for memo in _every:
            memo.clear()


class Memo(Generic[Key, Value]):
    """Wraps a function from a list of keys to their values. It keeps only digests of the keys."""

    def __init__(self, compute: Callable[[list[Key]], Iterable[Value]], size: int) -> None:
        self._compute, self._size = compute, size
        self._values: OrderedDict[bytes, Value] = OrderedDict()
        self._lock = threading.Lock()
        with _every_lock:
            _every.add(self)

    def clear(self) -> None:
        with self._lock:
            self._values.clear()

    def __call__(self, keys: Sequence[Key]) -> list[Value]:
        digests = [hashlib.blake2b(ascii(key).encode(), digest_size=16).digest() for key in keys]
        with self._lock:
            found = {digest: self._values[digest] for digest in digests if digest in self._values}
        missing = {digest: key for digest, key in zip(digests, keys, strict=True) if digest not in found}
        if missing:
            found.update(zip(missing, self._compute(list(missing.values())), strict=True))
        with self._lock:
            for digest, value in found.items():
                self._values[digest] = value
                self._values.move_to_end(digest)
            while len(self._values) > self._size:
                self._values.popitem(last=False)
        return [found[digest] for digest in digests]
