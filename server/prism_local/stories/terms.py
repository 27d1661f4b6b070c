"""The words of a sentence, in the forms in which two articles' words are compared."""

import re
from functools import lru_cache
from typing import NamedTuple

from prism_local.marks.words import GRAMMAR_WORDS

WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
STEM_CHARS = 6
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ed|es|[esy])$")
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_DIGITS = {word: str(value) for value, word in enumerate(_NUMBERS, 2)}


class Terms(NamedTuple):
    all: frozenset[str]
    specific: frozenset[str]
    """The names and numbers, which another writer cannot put in other words."""


@lru_cache(2**15)
def stem(word: str) -> str:
    """Rough, and errs towards taking two words for one, which can only hide a difference."""
    word = word.casefold()
    return word.replace(",", "") if word[0].isdigit() else _DIGITS.get(word) or _ENDING.sub("", word)[:STEM_CHARS]


def terms_of(sentence: str) -> Terms:
    words = WORD.findall(sentence)
    full = [(at, word) for at, word in enumerate(words) if word.casefold() not in GRAMMAR_WORDS]
    specific = (word for at, word in full if word[0].isdigit() or (at and word[0].isupper() and len(word) > 2))
    return Terms(frozenset(stem(word) for _, word in full), frozenset(map(stem, specific)))
