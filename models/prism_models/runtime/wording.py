"""Prepares a sentence for the encoders, the same way in training and in serving."""

import re
from bisect import bisect_right
from typing import NamedTuple

from tokenizers import Tokenizer

MAX_TOKENS = 128
WORD = re.compile(r"\w+")

_TYPOGRAPHY = str.maketrans("“”„«»‘’‚–", '"""""' + "'''-")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")


class Piece(NamedTuple):
    """Up to `MAX_TOKENS` tokens of one sentence."""

    ids: list[int]
    words: list[int]
    """For each token, the number of its word among the sentence's `word_spans`, or -1."""


def plain(text: str) -> str:
    """The text with straight quotation marks and single spaces, so that typesetting changes no score."""
    return " ".join(_INVISIBLE.sub("", text).translate(_TYPOGRAPHY).split())


def word_spans(sentence: str) -> list[tuple[int, int]]:
    """Where each word lies. A soft hyphen does not divide one."""
    return [match.span() for match in re.finditer(rf"\w+(?:{_INVISIBLE.pattern}+\w+)*", sentence)]


def sentence_pieces(tokenizer: Tokenizer, sentence: str) -> list[Piece]:
    """One piece, or several of equal length for a sentence that does not fit."""
    text = plain(sentence)
    spans = [match.span() for match in WORD.finditer(text)]
    ends = [end for _, end in spans]
    encoding = tokenizer.encode(text)
    first, *ids, last = encoding.ids
    words = []
    for start, end in encoding.offsets[1:-1]:
        number = bisect_right(ends, start)
        words.append(number if number < len(spans) and spans[number][0] < end else -1)
    count = max(1, -(-len(ids) // (MAX_TOKENS - 2)))
    cuts = [len(ids) * part // count for part in range(count + 1)]
    return [Piece([first, *ids[a:b], last], [-1, *words[a:b], -1]) for a, b in zip(cuts, cuts[1:], strict=False)]
