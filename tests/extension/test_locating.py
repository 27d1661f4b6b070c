"""Finding the report's sentences and words on awkward pages."""

import html
import random
import unicodedata

import pytest

from .placement import check_placement
from .scripted_server import report_on

BEFORE = "The council met on Tuesday to discuss the bridge."
TARGET = "The mayor rammed through her disastrous scheme."
AFTER = "Work on the bridge is due to begin in the spring."
LAST = "The next meeting of the council will be in June."
RIGHT = f"<span id='right'>{TARGET}</span>"
MARK = [("disastrous", "loaded_language")]
ALONE = f"{BEFORE}\n\n{TARGET}\n\n{AFTER}\n\n{LAST}"
OPENING = f"{BEFORE}\n\n{TARGET} {AFTER}\n\n{LAST}"


def around(middle):
    return f"<p>{BEFORE}</p>{middle}<p>{AFTER}</p><p>{LAST}</p>"


def hidden_twin(style):
    return around(
        f"<p><span style='{style}'>{TARGET}</span></p><p>{RIGHT}</p><p><span style='{style}'>{TARGET}</span></p>"
    )


REPEATS = {
    "teaser": (f"<p>{TARGET}</p><h1>Bridge</h1>" + around(f"<p>{RIGHT}</p>"), ALONE),
    "teaser of the first sentence": (f"<p>{TARGET}</p><p>{RIGHT} {AFTER}</p>", f"{TARGET} {AFTER}"),
    "pull quote before": (around(f"<blockquote>{TARGET}</blockquote><p>{RIGHT}</p>"), ALONE),
    "pull quote after": (around(f"<p>{RIGHT}</p><aside><p>{TARGET}</p></aside>"), ALONE),
    "pull quote like a paragraph": (f"<p>{BEFORE}</p><p>{TARGET}</p><p>{RIGHT} {AFTER}</p><p>{LAST}</p>", OPENING),
    "inside a longer sentence": (f"<p>He wrote: {TARGET}</p>" + around(f"<p>{RIGHT}</p>"), ALONE),
    "not displayed": (hidden_twin("display: none"), ALONE),
    "invisible": (hidden_twin("visibility: hidden"), ALONE),
    "transparent": (hidden_twin("opacity: 0"), ALONE),
    "clipped": (hidden_twin("display: inline-block; width: 1px; height: 1px; overflow: hidden"), ALONE),
    "off screen": (hidden_twin("position: relative; left: -9999px"), ALONE),
}


def marked_parents(page):
    return page.evaluate(
        "Array.from(CSS.highlights.get('prism-loaded_language') ?? [], (range) => range.startContainer.parentNode.id)"
    )


@pytest.mark.parametrize("case", REPEATS)
def test_the_bodys_copy_is_marked(browser, script, case):
    markup, text = REPEATS[case]
    script.reply_with(report_on(text, MARK))
    page = browser.open(markup)
    browser.analyze()
    assert marked_parents(page) == ["right"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (around(f"<p>{TARGET}</p><p>{TARGET}</p>"), ALONE),
        (f"<p>{TARGET}</p><h1>Bridge</h1>" + around(""), OPENING),
    ],
    ids=["nothing tells the copies apart", "only the teaser is left"],
)
def test_no_mark_is_better_than_a_guess(browser, script, markup, text):
    script.reply_with(report_on(text, MARK))
    page = browser.open(markup)
    browser.analyze()
    assert marked_parents(page) == []
    assert "not found on the page" in browser.panel.inner_text()


def test_a_refrain_is_marked_each_time(browser, script):
    script.reply_with(report_on(f"{BEFORE} {TARGET}\n\n" * 300, MARK))
    page = browser.open(f"<p>{TARGET}</p>" + "".join(f"<p id='{n}'>{BEFORE} {TARGET}</p>" for n in range(300)))
    browser.analyze()
    assert marked_parents(page) == [str(n) for n in range(300)]


def test_an_article_that_is_there_twice_is_marked_once(browser, script):
    script.reply_with(report_on(f"{ALONE}\n\nNobody objected.", MARK))
    page = browser.open(around(f"<p>{RIGHT}</p>") + "<p>Nobody objected.</p>")
    page.evaluate("document.body.innerHTML += document.body.innerHTML.replace('right', 'copy')")
    browser.analyze()
    assert marked_parents(page) == ["right"]


def test_shadow_roots_and_slots_are_read_and_painted(browser, script):
    script.marks = MARK
    shadow = around("<p>The mayor rammed through <slot></slot> scheme.</p>")
    page = browser.open(f"<article><template shadowrootmode='open'>{shadow}</template>her disastrous</article>")
    opening = {"x": 0, "y": 0, "width": 100, "height": 120}
    before = page.screenshot(clip=opening)
    browser.analyze()
    assert "".join(browser.highlights["loaded_language"]) == TARGET
    assert browser.highlights["words-loaded_language"] == ["disastrous"]
    browser.wait_for(lambda: page.screenshot(clip=opening) != before)
    browser.hover_over("The mayor rammed through")
    browser.card.wait_for()


@pytest.mark.parametrize("tag", ["p", "li", "div", "x-text"])
def test_a_mark_is_underlined_in_any_element(browser, script, tag):
    script.reply_with(report_on(ALONE, MARK))
    page = browser.open(
        around(f"<{tag} class='md:wide x' style='display: block'>{TARGET.replace('mayor', '<b>mayor</b>')}</{tag}>")
    )
    browser.analyze()
    line = "getComputedStyle(document.querySelector('b'), '::highlight(prism-loaded_language)').textDecorationStyle"
    browser.wait_for(lambda: page.evaluate(line) == "wavy")


WORDS = ["vote", "café", "naïve", "👩‍👩‍👧", "🇺🇸", "𝒜𝓁", "❤️", "ﬁnal", "한글", "a<b", "R&D", "it’s", "½", "—", "tax"]
SPACES = [" ", "  ", "\n  ", "\u00a0", " \u200b", "\u2009"]
WRAPPERS = ["{}", "{}", "<a href='/x'>{}</a>", "<em>{}</em>", "{}<!-- -->", "{}<span hidden>noise</span>", "{}<wbr>"]


def disguise(text, rng):
    """Markup that reads as `text`, with other spaces, normal forms and node boundaries."""
    text = unicodedata.normalize(rng.choice(["NFC", "NFD"]), text)
    text = "".join(rng.choice(SPACES) if c == " " else c + "\u00ad" * (c == "t") for c in text)
    cuts = sorted(rng.sample(range(len(text)), 4))
    pieces = [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
    return "".join(rng.choice(WRAPPERS).format(html.escape(piece)) for piece in pieces)


def plain(text):
    return "".join(c for c in unicodedata.normalize("NFD", text) if not c.isspace() and c not in "\u00ad\u200b")


@pytest.mark.parametrize("seed", range(2))
def test_any_sentence_and_word_is_found_however_it_is_marked_up(browser, script, seed):
    rng = random.Random(seed)
    words = [f"w{n}x{rng.choice(WORDS)}z" for n in range(150)]
    sentences = [
        " ".join(["The", *rng.choices(WORDS, k=4), word, *rng.choices(WORDS, k=3), "ended."]) for word in words
    ]
    paragraphs = [sentences[n : n + 3] for n in range(0, len(sentences), 3)]
    text = "\n\n".join(" ".join(paragraph) for paragraph in paragraphs)
    script.reply_with(report_on(text, [(word, "framing") for word in words]))
    browser.open("".join(f"<p>{' '.join(disguise(s, rng) for s in paragraph)}</p>" for paragraph in paragraphs))
    browser.analyze()
    highlights = browser.highlights
    assert plain("".join(highlights["framing"])) == plain(text)
    assert plain("".join(highlights["words-framing"])) == plain("".join(words))


def test_the_check_on_saved_pages_notices_a_careless_locator(browser, script):
    markup, text = REPEATS["teaser"]
    script.reply_with(report_on(text, MARK))
    browser.open(markup)
    report = browser.analyze()
    assert check_placement(browser, report).wrong == []
    browser.in_content_script(
        """() => { Align.place = function* (quotes, page) { return quotes.map(({text}) =>
          ({start: page.text.indexOf(text), end: page.text.indexOf(text) + text.length})); }; }"""
    )
    assert check_placement(browser, report).wrong == [("out of order", TARGET)]
