"""Scores extraction on the saved pages. `python tests/support/pages.py ../shared/data/pages` prints each page."""

import gzip
import json
import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from prism_local.extraction import extract_article


@dataclass(frozen=True)
class SavedPage:
    name: str
    url: str
    language: str
    html: bytes
    gold: str
    optional: list[str]

    @property
    def is_english_article(self) -> bool:
        return bool(self.gold) and self.language.startswith("en")

    def f1(self, text: str, allow_optional: bool = True) -> float:
        """Over word 4-grams. Those of optional paragraphs count neither for nor against."""
        found, gold = _grams(text), _grams(self.gold)
        if allow_optional:
            found -= sum(map(_grams, self.optional), Counter()) & (found - gold)
        return 2 * (found & gold).total() / (found.total() + gold.total())


def _grams(text: str) -> Counter:
    words = re.findall(r"\w+", text.lower())
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def load_pages(folder: Path) -> list[SavedPage]:
    def rows(name: str) -> list[dict]:
        return [json.loads(line) for line in (folder / name).read_bytes().splitlines()]

    optional = {row["name"]: row["optional"] for row in rows("optional.jsonl")}
    return [
        SavedPage(
            row["name"],
            row["url"],
            row["language"],
            gzip.decompress((folder / f"{row['name']}.html.gz").read_bytes()),
            row["text"],
            optional.get(row["name"], []),
        )
        for row in rows("gold.jsonl")
    ]


def main() -> None:
    scores = []
    for page in load_pages(Path(sys.argv[1])):
        article = extract_article(page.html, page.url)
        text = article.text if article else ""
        if page.is_english_article:
            scores.append((page.f1(text), page.f1(text, allow_optional=False)))
        print(f"{page.name:36}", f"{page.f1(text):.3f}" if text else "not an article")
    lenient, strict = map(mean, zip(*scores, strict=True))
    print(f"Mean F1 on {len(scores)} English articles: {lenient:.3f}; {strict:.3f} with optional paragraphs as errors")


if __name__ == "__main__":
    main()
