"""Parses markup into the blocks of text that a browser would show."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from prism_local.errors import TooLargeError
from prism_models.runtime.surrogates import replace_surrogates

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
BLOCK_GAP = "\n\n"
MAX_LABEL_CHARS = 120
MIN_ITEM_WORDS = 3
MAX_ELEMENTS = 200_000
MAX_NESTING = 50_000_000
CHARS_PER_ELEMENT = 20
"""How much text counts as one element in `Page.nesting`."""

_TOO_DEEP = "The page's markup is nested too deeply to read. Give the article's text instead."
_BLOCK_TAG = re.compile(
    "address|article|aside|blockquote|body|caption|center|dd|details|dialog|div|dl|dt|fieldset|figcaption|figure|"
    "footer|form|h[1-6]|header|hgroup|hr|html|legend|li|main|menu|nav|ol|p|pre|section|summary|table|td|th|tr|ul"
)
# JSON-LD goes with the scripts, so a saved page and the extension's copy of it give the same article.
_NEVER_SHOWN = (
    *("script", "style", "noscript", "template", "svg", "iframe", "object", "canvas", "video", "audio"),
    *("select", "textarea", "title", "rt", "rp"),
)
_SENTENCE_END = re.compile(r"""[.!?…:。！？।؟]["'”’»)\]」\s]*$|[”」]$""")
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CONTROL_REFERENCE = re.compile(
    r"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f]));?", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class Block:
    """A run of text with no block boundary in it: a paragraph, a heading, a list item or a cell."""

    text: str
    element: HtmlElement
    """The nearest block element around it."""
    link_share: float

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self.text[-8:]))

    @property
    def is_prose(self) -> bool:
        is_long = len(self.text) > MAX_LABEL_CHARS
        if self.element.tag in HEADINGS:  # Some sites set the lead as a heading.
            return is_long and self.text.endswith(".")
        return self.ends_sentence or is_long

    @property
    def is_item(self) -> bool:
        """Of a list that says something, which needs no full stop. A menu's items are links."""
        return self.element.tag == "li" and self.link_share <= 0.5 and len(self.text.split()) >= MIN_ITEM_WORDS


@dataclass(frozen=True)
class Page:
    root: HtmlElement
    blocks: list[Block]
    meta: dict[str, str]
    """The `<meta>` tags by lower-case name, and the `<title>` under "title"."""
    nesting: int
    """The sum of every element's depth: the cost of a step that looks inside each element."""

    @cached_property
    def headline(self) -> Block | None:
        """The heading that the declared title repeats, and else the only <h1>."""
        first = [block for block in self.blocks if block.element.tag == "h1"]
        lower = [block for block in self.blocks if block.element.tag in ("h2", "h3")]
        return self._repeated(first) or self._repeated(lower) or (first[0] if len(first) == 1 else None)

    @property
    def title(self) -> str | None:
        first = [block for block in self.blocks if block.element.tag == "h1"]
        shown = self._repeated(first) or (None if self._declared_title else next(iter(first), None))
        return shown.text if shown else self._declared_title or None

    @property
    def _declared_title(self) -> str:
        return self.meta.get("og:title") or self.meta.get("title") or ""

    def _repeated(self, headings: list[Block]) -> Block | None:
        # The declared title usually carries the site's name, and the first <h1> may be nothing else.
        declared = self._declared_title
        shared = [block for block in headings if block.text in declared and len(block.text) > len(declared) / 3]
        return max(shared, key=lambda block: len(block.text), default=None)


def count_chars(blocks: Iterable[Block]) -> int:
    return sum(len(block.text) for block in blocks)


def read_page(html: str) -> Page:
    root = _parse(html)
    meta = _read_meta(root)
    for element in reversed(list(root.iter(*_NEVER_SHOWN))):
        _blank(element)
    # While this list lives, lxml need not climb to the root each time that it lets go of an element.
    elements = list(root.iter())
    if (nesting := _nesting(elements)) > MAX_NESTING:
        raise TooLargeError(_TOO_DEEP)
    _drop_hidden(root)
    return Page(root, _read_blocks(root), meta, nesting)


def _parse(html: str) -> HtmlElement:
    # lxml parses control characters but refuses to copy them.
    html = _CONTROL.sub(" ", _CONTROL_REFERENCE.sub(" ", replace_surrogates(html, " ")))
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(html.encode() or b" ", parser)
    if any(error.level == etree.ErrorLevels.FATAL and "depth" in error.message for error in parser.error_log):
        raise TooLargeError(_TOO_DEEP)
    if root is not None and root.xpath("count(//*)") > MAX_ELEMENTS:
        raise TooLargeError(f"The page has over {MAX_ELEMENTS:,} elements. Give the article's text instead.")
    return parser.makeelement("html") if root is None else root


def _nesting(elements: list[HtmlElement]) -> int:
    depths: dict[HtmlElement | None, int] = {None: 0}
    total = 0
    for element in elements:
        depths[element] = depth = depths[element.getparent()] + 1
        total += depth * (CHARS_PER_ELEMENT + len(element.text or "") + len(element.tail or ""))
    return total // CHARS_PER_ELEMENT


def _read_meta(root: HtmlElement) -> dict[str, str]:
    meta = {"title": " ".join(root.findtext("head/title", "").split())}
    for tag in root.iter("meta"):
        name = tag.get("property") or tag.get("name") or tag.get("itemprop") or ""
        meta.setdefault(name.lower(), " ".join(tag.get("content", "").split()))
    return meta


def _drop_hidden(root: HtmlElement) -> None:
    # A consent dialog can outweigh the article behind it. Some sites open the article itself in a dialog, though.
    dialogs = root.xpath("body//*[self::dialog or @role='dialog' or @role='alertdialog'][not(descendant::article[1])]")
    for dialog in reversed(dialogs):
        _blank(dialog)
    styled = root.xpath("body//*[@hidden or @style]")
    hidden = [found for found in styled if "hidden" in found.attrib or _HIDING_STYLE.search(found.get("style", ""))]
    chars = _paragraph_chars(root) if hidden else Counter()
    for element in reversed(hidden):
        # A saved page may hide its whole article until a script has run.
        if chars[element] <= chars[root] / 2:
            _blank(element)


def _blank(element: HtmlElement) -> None:
    """Removing it would join the text on either side, which is quadratic over many siblings.

    Blank the innermost first: this visits all that the element still holds.
    """
    element.clear(keep_tail=True)
    element.tag = "span"


def _paragraph_chars(root: HtmlElement) -> Counter[HtmlElement]:
    """For each element, the length of the paragraphs in it."""
    chars = Counter({paragraph: len(paragraph.text_content()) for paragraph in root.iter("p")})
    for element in reversed(list(root.iterdescendants())):
        if element in chars:
            chars[element.getparent()] += chars[element]
    return chars


def _read_blocks(root: HtmlElement) -> list[Block]:
    blocks: list[Block] = []
    open_blocks = [root]
    pieces: list[tuple[str, bool]] = []  # text, and whether it lies in a link
    open_links = 0

    def end_block() -> None:
        if pieces and (text := " ".join("".join([piece for piece, _ in pieces]).split())):
            linked = sum(len(" ".join(piece.split())) for piece, in_link in pieces if in_link)
            blocks.append(Block(text, open_blocks[-1], linked / len(text)))
        pieces.clear()

    for event, element in etree.iterwalk(root, events=("start", "end")):
        starts = event == "start"
        if _BLOCK_TAG.fullmatch(element.tag):
            end_block()
            if starts:
                open_blocks.append(element)
            else:
                open_blocks.pop()
        elif element.tag == "a" and "href" in element.attrib:
            open_links += 1 if starts else -1
        elif element.tag == "br" and starts:
            following = element.getnext()
            if following is not None and following.tag == "br" and not (element.tail or "").strip():
                end_block()
            pieces.append((" ", False))
        if piece := element.text if starts else element.tail:
            pieces.append((piece, open_links > 0))
    end_block()
    return blocks
