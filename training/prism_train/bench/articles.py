"""Real articles to measure on: a fixed sample of AllSides' training outlets."""

import json
import random
from collections.abc import Iterable
from pathlib import Path

from prism_local.text.sentences import split_sentences
from prism_models.errors import PrismError
from prism_train.data.allsides import sample_articles

SAMPLE = 12_000
THOUSAND_WORDS = range(950, 1051)


def load_texts(data: Path, out: Path) -> list[str]:
    cached = out / "articles.json"  # Unpacking the corpus takes longer than some parts do.
    if not cached.exists():
        texts = [article.text for article in sample_articles(data, "train") if article.text.strip()]
        cached.write_text(json.dumps(random.Random(0).sample(texts, SAMPLE)))
    return json.loads(cached.read_bytes())


def sentences_of(text: str) -> list[str]:
    return [text[segment.start : segment.end] for segment in split_sentences(text)]


def unrepeated(texts: Iterable[str], count: int) -> list[str]:
    """The first `count` in which no sentence recurs, so that no cache of ours can answer for one."""
    seen: set[str] = set()
    chosen = []
    for text in texts:
        sentences = sentences_of(text)
        if len(set(sentences) - seen) == len(sentences):
            seen.update(sentences)
            chosen.append(text)
        if len(chosen) == count:
            return chosen
    raise PrismError(f"The sample has only {len(chosen)} suitable articles. Pass fewer --articles.")


def thousand_word_articles(texts: Iterable[str], count: int) -> list[str]:
    return unrepeated((text for text in texts if len(text.split()) in THOUSAND_WORDS), count)
