"""The marks, the card and the panel, on scripted reports that hold every case."""

import pytest
from playwright.sync_api import expect

from prism_local.report import TopicStance

from .base import page_source
from .scripted_server import report_on

MARKS = [
    ("absurd scare", "loaded_language", False),
    ("more interested", "framing", False),
    ("job-killing", "loaded_language", True),
    ("Insiders", "source_restriction", False),
    ("a yacht", "informational", False),
]
SPREAD_OUT = "<style>p { margin-bottom: 1200px !important }</style>"
IN_A_SCROLLER = "<style>body { overflow: hidden } article { height: 80vh; overflow: auto }</style>"


def topic(stance, score, evidence=()):
    return TopicStance("wage", "Minimum wage", "Raise it.", "Leave it.", 0.8, score, stance, list(evidence))


def current_is_in_view(page):
    return page.evaluate(
        """() => Array.from(CSS.highlights.get("prism-current")).map((range) => range.getBoundingClientRect())
          .every((box) => box.top >= 0 && box.bottom <= innerHeight)"""
    )


def test_types_differ_by_line_and_quotations_are_fainter(browser, script):
    script.marks = MARKS
    page = browser.open(page_source("column"))
    browser.analyze()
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
    assert len({styles[kind]["line"] for _, kind, _ in MARKS}) == 4
    assert styles["loaded_language"]["shaded"] and not styles["loaded_language-quoted"]["shaded"]
    assert browser.highlights["words-loaded_language-quoted"] == ["job-killing"]


def test_hovering_opens_the_card_and_escape_or_leaving_closes_it(browser, script):
    script.marks = MARKS
    page = browser.open(page_source("column"))
    browser.analyze()
    browser.hover_over(browser.sentence_marks[2])
    for words in ("Loaded language", "“job-killing”", "quoted words", "Very likely biased · 90%"):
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
    for _ in range(6):  # collapse, close, three sensitivities, the first sentence
        page.keyboard.press("Tab")
    for words, _, _ in MARKS:
        expect(browser.card).to_be_visible()
        expect(browser.card).to_contain_text(words)
        assert words in " ".join(browser.highlights["current"][0].split())
        assert current_is_in_view(page)
        page.keyboard.press("ArrowDown")

    page.keyboard.press("Escape")
    expect(browser.panel.locator(".sentences")).to_be_hidden()
    expect(browser.panel).to_contain_text("5 marked")
    assert len(browser.sentence_marks) == 5
    page.keyboard.press("Enter")
    expect(browser.panel.locator(".sentences")).to_be_visible()
    browser.panel.get_by_role("button", name="Close").click()
    assert browser.highlights == {}


def test_the_keyboard_can_disagree(browser, script):
    script.marks = MARKS
    page = browser.open(page_source("column") + SPREAD_OUT)
    browser.analyze()
    for _ in range(7):  # to the first sentence, and on into its card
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
    script.topics = [topic("left", -0.6, evidence=[5, 12])]
    page = browser.open(page_source("column") + SPREAD_OUT + layout)
    browser.analyze()
    for opening in ("The minimum wage should", "The meeting begins"):
        browser.panel.locator(".topic").click()
        assert browser.highlights["current"][0].startswith(opening)
        assert current_is_in_view(page)


def test_only_a_named_side_moves_the_dot(browser, script):
    script.topics = [topic("left", -0.6), topic("right", 0.8), topic("none", 0.3), topic("mixed", -0.2)]
    browser.open(page_source("column"))
    browser.analyze()
    positions = browser.panel.locator(".dot").evaluate_all("(dots) => dots.map((dot) => dot.style.left)")
    assert positions == ["20%", "90%", "50%", "50%"]
    expect(browser.panel.locator(".stance")).to_have_text(
        ["Leans left", "Leans right", "Takes no side", "Argues both ways"]
    )


def test_in_a_small_window_the_panel_covers_no_text_and_shows_its_list(browser, script):
    def right_edge():
        return page.evaluate("document.querySelector('article p').getBoundingClientRect().right")

    def place():
        return page.evaluate("document.querySelector('em').getBoundingClientRect().top")

    script.marks, script.topics = MARKS, [topic("left", -0.6, evidence=[5])] * 3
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
    colors = {kind: page.evaluate(line, kind) for _, kind, _ in MARKS}
    assert len(set(colors.values())) == 4
    for kind, color in colors.items():
        expect(browser.panel.locator(f".{kind}").first).to_have_css("text-decoration-color", color)
    ink = browser.panel.evaluate("(panel) => getComputedStyle(panel).color")
    expect(browser.open_settings().locator("h1")).to_have_css("color", ink)


def test_finding_nothing_is_not_a_verdict(browser, script):
    browser.open(page_source("column"))
    browser.analyze()
    expect(browser.panel).to_contain_text("no topic we know")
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
    script.reply_with(report_on(text, [("<img src=x", "framing", False)]))
    browser.open(f"<p>{text.replace('&', '&amp;').replace('<', '&lt;')}</p>")
    browser.analyze()
    browser.panel.locator("li button").click()
    expect(browser.panel).to_contain_text(text)
    expect(browser.card).to_contain_text("<img src=x")
    expect(browser.page.locator("img")).to_have_count(0)
    assert "&lt;img src=x onerror=alert(1)&gt; &amp;amp;" in script.posts[0]["html"]
