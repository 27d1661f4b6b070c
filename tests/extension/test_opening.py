"""The headline, and the first screen's marks, which come before the rest."""

import threading

import pytest

from .base import page_source
from .test_flows import LOADED
from .test_living_pages import CLOSING, LATER, OPENING

HEADLINE = "Council caves in to a disastrous plan"
BODY = f"<p>{OPENING}</p><p>{LOADED}</p><p>{CLOSING}</p>"
BELOW_THE_FOLD = "<style>p:nth-of-type(2) { margin-bottom: 2000px }</style>"


@pytest.mark.parametrize(
    ("title", "heading"),
    [
        (f"{HEADLINE} | Courier", f"<h1 id='right'>{HEADLINE}</h1>"),
        ("Bridge plan: what to know | Courier", f"<h1 id='right'>{HEADLINE.replace(' a ', ' a<br>')}</h1>"),
        (f"Courier: {HEADLINE}", f"<h1>Courier</h1><h2 id='right' style='text-transform: uppercase'>{HEADLINE}</h2>"),
    ],
    ids=["with the site's name", "another for search engines", "under the site's name"],
)
def test_the_headline_that_the_page_shows_is_marked(browser, script, title, heading):
    script.marks = [("disastrous", "loaded_language")]
    copies = f"<nav><div>{HEADLINE}</div></nav>", f"<aside><h3><a href='/'>{HEADLINE}</a></h3></aside>"
    browser.open(f"<title>{title}</title>{copies[0]}<article>{heading}{BODY}</article>{copies[1]}")
    assert browser.analyze()["title"] == HEADLINE
    assert browser.marked_parents == {"right"} and browser.highlights["words-loaded_language"] == ["disastrous"]
    assert browser.text(".sentences h2") == "Headline and 0 of 5 sentences marked"
    browser.hover_over(browser.sentence_marks[0])
    browser.wait_for_text("This headline passes judgement with “disastrous”", ".card")


def test_a_rewritten_headline_is_read_again(browser, script):
    script.marks = [("disastrous", "loaded_language")]
    page = browser.open(f"<article><h1>Council to vote on bridge</h1>{BODY}</article>")
    browser.analyze()
    page.evaluate("(text) => document.querySelector('h1').textContent = text", HEADLINE)
    browser.wait_for_mark(HEADLINE)


def test_the_first_screen_is_marked_before_the_rest_is_read_and_stays_so(browser, script):
    may_go_on = threading.Event()
    script.answer = lambda request: ("first" in request or may_go_on.wait(60)) and script.analyze(request)
    script.marks = [("absurd scare", "loaded_language"), ("a yacht", "informational")]
    browser.open(page_source("column") + BELOW_THE_FOLD)
    browser.click_icon()
    browser.wait_for_text("1 sentence marked so far")
    assert browser.sentence_marks == [LOADED] and script.posts[0]["first"] == 7
    may_go_on.set()
    browser.wait_for_outcome()
    assert browser.text(".sentences h2") == "2 of 13 sentences marked" and browser.sentence_marks[0] == LOADED
    assert [post.get("stance", True) for post in script.posts] == [False, False, True]

    browser.press("#cautious")
    browser.wait_for(lambda: len(script.posts) > 3)
    assert "first" not in script.posts[3]


def test_the_three_answers_add_up_to_a_single_one(browser, server):
    quotation = f"<blockquote><p>{LATER}</p></blockquote></article>"
    browser.configure(server.port, server.token)
    browser.open(page_source("column").replace("</article>", quotation) + BELOW_THE_FOLD)
    report = browser.analyze()
    page, *later = server.sent_to("/v1/analyze")
    assert len(later) == 2 and report["quotations"]
    assert report == server.call("POST", "/v1/analyze", page | {"first": None, "stance": True})
    assert browser.first_report["sentences"] == report["sentences"][: page["first"]]
    assert LOADED in browser.sentence_marks and LATER not in browser.sentence_marks
