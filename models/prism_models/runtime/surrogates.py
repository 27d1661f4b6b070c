"""JSON and file names can hold half of a surrogate pair, which no tokenizer, database or UTF-8 file takes."""

import re

_HALF = re.compile("[\ud800-\udfff]")


def find_surrogate(text: str) -> int | None:
    """The offset of the first."""
    return found.start() if (found := _HALF.search(text)) else None


def replace_surrogates(text: str, by: str = "\ufffd") -> str:
    return _HALF.sub(by, text)
