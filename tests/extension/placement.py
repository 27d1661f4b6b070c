"""Judges where the extension puts sentences, using the browser's own idea of text and none of the locator's code."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from support.pages import SavedPage

from .driver import Reader

# Unflagged sentences are never painted, so we ask for all of them and hand the ranges to the page as highlights.
_LOCATE_ALL = """async (report) => (await Pace.run(Locate.sentences([report], null), new AbortController().signal))
  .forEach(({ranges, index}) => CSS.highlights.set(`test-${index}`, new Highlight(...ranges)))"""

_WHERE = """async (report) => (await Pace.run(Locate.sentences([report], null), new AbortController().signal))
  .map(({ranges: [range], index}) => [index, range ? range.getBoundingClientRect().toJSON() : null])"""

_DESCRIBE = """(count) => {
  let previous;
  return Array.from({length: count}, (_, i) => {
    const ranges = [];
    CSS.highlights.get(`test-${i}`).forEach((range) => ranges.push(range));
    CSS.highlights.delete(`test-${i}`);
    if (!ranges.length) return null;
    const [first] = ranges;
    const comparable = previous?.startContainer.getRootNode() === first.startContainer.getRootNode();
    const inOrder = !comparable || previous.compareBoundaryPoints(Range.START_TO_END, first) <= 0;
    previous = ranges.at(-1);
    let block = first.startContainer.parentElement;
    while (block && !block.matches("p, li, div, td, blockquote, h1, h2, h3, h4, body")) block = block.parentElement;
    return {
      text: ranges.map(String).join(""),
      inOrder,
      visible: first.getClientRects().length > 0,
      block: block?.innerText ?? "",
      aside: !!first.startContainer.parentElement?.closest("aside, nav, figure, header, footer"),
    };
  });
}"""

_SCROLL_TO = """(opening) => {
  const holds = (element) => (element === document.body || element.checkVisibility()) &&
    element.textContent.replace(/\\s/g, "").includes(opening);
  let element = document.body;
  while (!holds(element)) opening = opening.slice(0, -1);  // Hidden text may interrupt it.
  for (let child; (child = Array.from(element.children).find(holds)); ) element = child;
  scrollBy({top: element.getBoundingClientRect().top - innerHeight / 3, behavior: "instant"});
}"""


@dataclass
class Placement:
    found: int = 0
    missed: list[str] = field(default_factory=list)
    wrong: list[tuple[str, str]] = field(default_factory=list)
    """The reason, and the sentence."""


def squash(text: str) -> str:
    """Lower case too, because `innerText` follows `text-transform`."""
    kept = (c for c in unicodedata.normalize("NFC", text) if not c.isspace() and unicodedata.category(c)[0] != "C")
    return "".join(kept).lower()


def boxes(reader: Reader, report: dict[str, Any]) -> dict[int, dict[str, float]]:
    """Where in the window each sentence that is found lies, by its index. The headline's is -1."""
    return {index: box for index, box in reader.in_content_script(_WHERE, report) if box}


def on_screen(reader: Reader, report: dict[str, Any]) -> int:
    """How many of the sentences it takes to reach the bottom of the window."""
    height = reader.evaluate("() => innerHeight")
    return max((index + 1 for index, box in boxes(reader, report).items() if box["top"] < height), default=0)


def scroll_to_article(reader: Reader, saved: SavedPage) -> None:
    """Without its style sheets, a saved page begins with screens of menus. This scrolls to its first paragraph."""
    reader.evaluate(_SCROLL_TO, re.sub(r"\s", "", saved.gold)[:40])


def check_placement(reader: Reader, report: dict[str, Any]) -> Placement:
    reader.in_content_script(_LOCATE_ALL, report)
    places = reader.page.evaluate(_DESCRIBE, len(report["sentences"]))
    page_text = squash(reader.page.evaluate("document.body.innerText"))
    text, placement = report["text"], Placement()
    article = squash(text)
    for sentence, place in zip(report["sentences"], places, strict=True):
        if place is None:
            placement.missed.append(sentence["text"])
            continue
        placement.found += 1
        before, after = text[: sentence["start"]].rpartition("\n")[2], text[sentence["end"] :].partition("\n")[0]
        paragraph = squash(before + sentence["text"] + after)
        is_repeated = page_text.count(squash(sentence["text"])) > 1
        faults = {
            "other text": squash(place["text"]) != squash(sentence["text"]),
            "not rendered": not place["visible"],
            "out of order": not place["inOrder"],
            "a copy outside its paragraph": is_repeated and paragraph not in squash(place["block"]),
            "a copy beside the article": page_text.count(paragraph) > article.count(paragraph) and place["aside"],
        }
        placement.wrong += [(reason, sentence["text"]) for reason, at_fault in faults.items() if at_fault]
    return placement
