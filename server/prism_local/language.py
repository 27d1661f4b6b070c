"""Tells when a text is certainly not English. In doubt it is analysed: a wrong refusal is the worse mistake."""

import re
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

SAMPLE_CHARS = 3000
MIN_LETTERS = 12
MIN_WORDS = 4
LONG_TEXT_WORDS = 40
ENGLISH_WORD_SHARE = 0.08
"""English prose has about 0.2 of its words in `_ENGLISH_WORDS`, and other languages next to none."""
MAX_ENGLISH_PROBABILITY = 0.002

# Common in English and in no neighbouring language, hence no "a", "at", "for", "in", "is", "of" or "to".
_ENGLISH_WORDS = {
    "the", "and", "that", "with", "this", "from", "have", "been", "were", "they", "their", "which", "would", "said",
    "says", "not", "but", "his", "she", "you", "who", "what", "about", "after", "when", "there", "it", "its", "are",
    "has", "our", "should", "could", "than", "more", "into",
}  # fmt: skip
_WORD = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"(?:https?://|www\.|[@#])\S+")
_NOT_LATIN = re.compile("[^\0-\u024f]")


def is_foreign(text: str) -> bool:
    words = _WORD.findall(_ADDRESS.sub(" ", _sample(text)))
    letters = "".join(words)
    if len(letters) < MIN_LETTERS:
        return False
    if len(_NOT_LATIN.findall(letters)) < len(letters) / 2:
        # Deciding here spares English readers the identifier, which costs 75 MB and most of a second to load.
        if sum(word.lower() in _ENGLISH_WORDS for word in words) >= ENGLISH_WORD_SHARE * len(words):
            return False
        # Names would make "López Obrador meets Nicolás Maduro" Spanish.
        if len(words) < LONG_TEXT_WORDS or not letters.isupper():
            words = [word for word in words if not word[0].isupper()]
        if len(words) < MIN_WORDS:
            return False
    return dict(_identifier().rank(" ".join(words).lower()))["en"] < MAX_ENGLISH_PROBABILITY


def _sample(text: str) -> str:
    """The start, middle and end, so that one long quotation does not decide."""
    if len(text) <= SAMPLE_CHARS:
        return text
    size, middle = SAMPLE_CHARS // 3, len(text) // 2
    return " ".join([text[:size], text[middle - size // 2 : middle + size // 2], text[-size:]])


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
