"""The marks, the card and the panel, on scripted reports that hold every case."""

import re

import pytest
from playwright.sync_api import expect

from prism_local.report import Source, TopicStance

from .base import page_source
from .scripted_server import report_on

MARKS = [
    ("absurd scare", "loaded_language"),
    ("more interested", "framing"),
    ("job-killing", "loaded_language", "quoted", "Ada Quill"),
    ("Insiders", "source_restriction"),
    ("a yacht", "informational"),
]
OWN = [mark for mark in MARKS if "quoted" not in mark]
SOURCES = [Source("Ada Quill", True, [8, 9]), Source("Insiders", False, [10]), Source("Bo Tern", True, [11])]
SPREAD_OUT = "<style>p { margin-bottom: 1200px !important }</style>"
IN_A_SCROLLER = "<style>body { overflow: hidden } article { height: 80vh; overflow: auto }</style>"


def topic(stance, score, evidence=(), strongest=None):
    return TopicStance("wage", "Minimum wage", "Raise it.", "Leave it.", 0.8, score, stance, list(evidence), strongest)


def current_is_in_view(page):
    return page.evaluate(
        """() => Array.from(CSS.highlights.get("prism-current")).map((range) => range.getBoundingClientRect())
          .every((box) => box.top >= 0 && box.bottom <= innerHeight)"""
    )


def test_types_differ_by_line_and_quotations_are_fainter(browser, script):
    script.marks = MARKS
    page = browser.open(page_source("column"))
    browser.analyze()
    browser.press("#quoted")
    browser.wait_for_mark("job-killing")
    styles = {
        name: page.evaluate(
            """(name) => {
              const style = getComputedStyle(document.querySelector("p"), `::highlight(prism-${name})`);
              return {line: style.textDecorationStyle, shaded: style.backgroundColor !== "rgba(0, 0, 0, 0)"};
            }""",
            name,
        )
        for name in browser.highlights
    }
    assert len({styles[kind]["line"] for _, kind in OWN}) == 4
    assert styles["loaded_language"]["shaded"] and not styles["loaded_language-quoted"]["shaded"]
    assert browser.highlights["words-loaded_language-quoted"] == ["job-killing"]


def test_others_bias_is_a_remembered_switch_away_and_what_is_not_the_article_counts_for_nothing(browser, script):
    reported, aside = ("140 members", "framing", "reported", "Bo Tern"), ("7 p.m.", None, "writer", None, False)
    script.marks = [*MARKS, reported, aside]
    browser.open(page_source("column"))
    browser.analyze()
    assert len(browser.sentence_marks) == 4 and browser.text(".sentences h2") == "4 of 12 sentences marked"
    assert "2 found" in browser.text("#quoted")
    browser.wait_for(lambda: browser.badge == "4")
    requests = len(script.posts)
    browser.press("#quoted")
    browser.wait_for(lambda: browser.badge == "6")
    assert len(script.posts) == requests

    browser.open(page_source("column"))
    browser.analyze()
    assert browser.highlights["words-framing-quoted"] == ["140 members"]
    for n, words in [(2, "the quoted words of Ada Quill"), (3, "the view of Bo Tern")]:
        browser.panel.locator("li button").nth(n).click()
        expect(browser.card).to_contain_text(words)
    article, settings = browser.page, browser.open_settings()
    settings.locator("#voices input:checked").click()
    browser.switch_to(article)
    browser.wait_for(lambda: len(browser.sentence_marks) == 4)


def test_a_reason_is_a_sentence_with_any_number_of_words(browser, script):
    browser.open(page_source("column"))
    browser.analyze()
    reason = """(spans) => Object.keys(Wording.TYPES).map((type) => Wording.reason({sentence:
      {type, text: "𝒜 vile, vile sham", start: 10, words: spans.map(([start, end]) => ({start, end}))}}))"""
    for text in browser.in_content_script(reason, [[12, 16], [18, 22], [23, 27]]):
        assert re.fullmatch("This sentence [^“]+ “vile” and “sham”[^“]*[.]", text)
    for text in browser.in_content_script(reason, []):
        assert re.fullmatch(r"This sentence( [a-z-]+,?)+[.]", text)


def test_a_straight_report_shows_who_is_heard(browser, script):
    script.sources = SOURCES
    page = browser.open(page_source("column") + SPREAD_OUT)
    browser.analyze()
    named, unnamed = (browser.panel.get_by_role("group", name=name, exact=True) for name in ("Named", "Unnamed"))
    expect(named.locator("button")).to_have_text(["Ada Quill2 sentences", "Bo Tern1 sentence"])
    expect(unnamed.locator("button")).to_have_text(["Insiders1 sentence"])
    for opening in ("“This is a reckless", "The association has", "“This is a reckless"):
        named.locator("button").first.click()
        assert browser.highlights["current"][0].startswith(opening) and current_is_in_view(page)

    script.marks = MARKS
    browser.open(page_source("column"))
    browser.analyze()
    assert "2 named, 1 unnamed" in browser.text(".voices h2") and not browser.has(".source")
    browser.press(".voices h2 button")
    assert browser.has(".source")


def test_hovering_opens_the_card_and_escape_or_leaving_closes_it(browser, script):
    script.marks = MARKS
    page = browser.open(page_source("column"))
    browser.analyze()
    browser.hover_over(browser.sentence_marks[2])
    for words in (
        "Weak sourcing",
        "a contested claim on an unnamed or vague source: “Insiders”.",
        "Very likely biased · 90%",
    ):
        expect(browser.card).to_contain_text(words)
    page.keyboard.press("Escape")
    expect(browser.card).to_be_hidden()
    browser.hover_over(browser.sentence_marks[0])
    expect(browser.card).to_be_visible()
    page.mouse.move(20, 20)
    expect(browser.card).to_be_hidden()


def test_the_keyboard_reaches_every_mark(browser, script):
    script.marks = MARKS
    page = browser.open(page_source("column") + SPREAD_OUT)
    browser.analyze()
    for _ in range(8):  # collapse, close, who is heard, three sensitivities, the switch, the first sentence
        page.keyboard.press("Tab")
    for words, _ in OWN:
        expect(browser.card).to_be_visible()
        expect(browser.card).to_contain_text(words)
        assert words in " ".join(browser.highlights["current"][0].split())
        assert current_is_in_view(page)
        page.keyboard.press("ArrowDown")

    page.keyboard.press("Escape")
    expect(browser.panel.locator(".sentences")).to_be_hidden()
    expect(browser.panel).to_contain_text("4 marked")
    assert len(browser.sentence_marks) == 4
    page.keyboard.press("Enter")
    expect(browser.panel.locator(".sentences")).to_be_visible()
    browser.panel.get_by_role("button", name="Close").click()
    assert browser.highlights == {}


def test_the_keyboard_can_disagree(browser, script):
    script.marks = MARKS
    page = browser.open(page_source("column") + SPREAD_OUT)
    browser.analyze()
    for _ in range(9):  # to the first sentence, and on into its card
        page.keyboard.press("Tab")
    expect(browser.card.get_by_role("button", name="I disagree")).to_be_focused()
    page.keyboard.press("Enter")
    expect(browser.card.get_by_role("button", name="Restore the mark")).to_be_focused()
    page.keyboard.press("Escape")
    expect(browser.card).to_be_hidden()
    expect(browser.panel.locator("li button").first).to_be_focused()
    page.keyboard.press("ArrowDown")
    for _ in range(2):  # through the second sentence's card
        page.keyboard.press("Tab")
    expect(browser.panel.locator("li button").nth(2)).to_be_focused()


@pytest.mark.parametrize("layout", ["", IN_A_SCROLLER], ids=["window", "scroller"])
def test_a_topic_scrolls_through_its_evidence(browser, script, layout):
    script.topics = [topic("left", -0.6, evidence=[5, 12], strongest=12)]
    page = browser.open(page_source("column") + SPREAD_OUT + layout)
    browser.analyze()
    expect(browser.panel.locator(".topic blockquote")).to_contain_text("The meeting begins")
    for opening in ("The meeting begins", "The minimum wage should"):
        browser.panel.locator(".topic").click()
        assert browser.highlights["current"][0].startswith(opening)
        assert current_is_in_view(page)


def test_only_a_named_side_moves_the_dot(browser, script):
    script.topics = [topic("left", -0.6), topic("right", 0.8), topic("none", 0.3), topic("mixed", -0.2)]
    browser.open(page_source("column"))
    browser.analyze()
    positions = browser.panel.locator(".dot").evaluate_all("(dots) => dots.map((dot) => dot.style.left)")
    assert positions == ["20%", "90%", "50%"]
    expect(browser.panel.locator(".stance")).to_have_text(
        ["Leans left", "Leans right", "No side found", "Argues both ways"]
    )


def test_in_a_small_window_the_panel_covers_no_text_and_shows_its_list(browser, script):
    def right_edge():
        return page.evaluate("document.querySelector('article p').getBoundingClientRect().right")

    def place():
        return page.evaluate("document.querySelector('em').getBoundingClientRect().top")

    script.marks, script.topics = MARKS, [topic("left", -0.6, evidence=[5], strongest=5)] * 3
    page = browser.open(page_source("column") + "<style>article { max-width: none; padding-bottom: 2000px }</style>")
    page.set_viewport_size({"width": 1366, "height": 625})  # What the browser leaves of 1366 by 768.
    page.evaluate("document.querySelector('em').closest('p').scrollIntoView()")
    before, markup = (right_edge(), place()), page.evaluate("document.body.outerHTML")
    browser.analyze()
    browser.wait_for(lambda: right_edge() < browser.panel.bounding_box()["x"])
    assert place() == pytest.approx(before[1], abs=1) and page.evaluate("document.body.outerHTML") == markup
    for part in (".topic .stance", "li"):
        expect(browser.panel.locator(part).first).to_be_in_viewport(ratio=0.95)
    expect(browser.panel).to_contain_text("3 topics")

    browser.press(".collapse")
    assert right_edge() == before[0]
    browser.press(".collapse")
    browser.wait_for(lambda: right_edge() < before[0])
    browser.press(".close")
    assert (right_edge(), place()) == pytest.approx(before, abs=1)


def test_a_page_with_room_to_spare_is_left_as_it_is(browser, script):
    page = browser.open(page_source("column"))
    browser.analyze()
    assert page.evaluate("document.documentElement.offsetWidth === innerWidth")


def test_the_marks_their_key_and_the_settings_share_their_colours(browser, script):
    script.marks = MARKS
    page = browser.open(page_source("column"))
    browser.analyze()
    line = "(name) => getComputedStyle(document.querySelector('p'), `::highlight(prism-${name})`).textDecorationColor"
    colors = {kind: page.evaluate(line, kind) for _, kind in OWN}
    assert len(set(colors.values())) == 4
    for kind, color in colors.items():
        expect(browser.panel.locator(f".{kind}").first).to_have_css("text-decoration-color", color)
    ink = browser.panel.evaluate("(panel) => getComputedStyle(panel).color")
    expect(browser.open_settings().locator("h1")).to_have_css("color", ink)


def test_finding_nothing_is_not_a_verdict(browser, script):
    browser.open(page_source("column"))
    browser.analyze()
    expect(browser.panel).to_contain_text("No topic found")
    expect(browser.panel).to_contain_text("does not make the article unbiased or true")
    browser.wait_for(lambda: browser.badge == "")


@pytest.mark.parametrize(("ink", "paper"), [("#222", "rgb(255, 255, 255)"), ("oklch(0.9 0 0)", "rgb(34, 37, 44)")])
def test_the_panel_follows_the_pages_theme_and_none_of_its_styles(browser, script, ink, paper):
    rules = f"p {{ color: {ink} }} html > div, aside {{ display: none !important; letter-spacing: 9px !important }}"
    browser.open(page_source("column") + f"<style>{rules}</style>")
    browser.analyze()
    expect(browser.panel).to_have_css("background-color", paper)
    expect(browser.panel).to_have_css("letter-spacing", "normal")


def test_text_that_looks_like_markup_stays_text(browser, script):
    text = "The clerk typed <img src=x onerror=alert(1)> &amp; left."
    script.reply_with(report_on(text, [("<img src=x", "framing")]))
    browser.open(f"<p>{text.replace('&', '&amp;').replace('<', '&lt;')}</p>")
    browser.analyze()
    browser.panel.locator("li button").click()
    expect(browser.panel).to_contain_text(text)
    expect(browser.card).to_contain_text("<img src=x")
    expect(browser.page.locator("img")).to_have_count(0)
    assert "&lt;img src=x onerror=alert(1)&gt; &amp;amp;" in script.posts[0]["html"]
