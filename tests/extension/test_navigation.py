"""Pages that move on, or rewrite themselves, without a reload."""

import pytest
from playwright.sync_api import expect

from .base import page_source

NEW_STORY = """document.querySelector("article").innerHTML =
  "<p>The library will open on Sundays from May, the librarian said.</p><p>It has lent more books this year.</p>" """
NAVIGATIONS = ["history.pushState({}, '', '/next')", "location.hash = '#/next'"]


@pytest.fixture
def page(browser, script):
    script.marks = [("absurd scare", "loaded_language"), ("a yacht", "informational")]
    return browser.open(page_source("column"))


@pytest.mark.parametrize("change", [*NAVIGATIONS, NEW_STORY], ids=["path", "route", "text"])
def test_marks_go_with_their_article(browser, page, change):
    browser.analyze()
    page.evaluate(change)
    expect(browser.panel).to_have_count(0)
    assert browser.highlights == {}
    browser.wait_for(lambda: browser.badge == "")


def test_a_late_reply_is_dropped(browser, script, page):
    script.may_answer.clear()
    browser.click_icon()
    browser.wait_for(lambda: script.posts)
    # The old text stays, as on a site that loads the next story below the last.
    page.evaluate(NAVIGATIONS[0])
    script.may_answer.set()
    expect(browser.panel).to_have_count(0)
    page.wait_for_timeout(1000)
    assert browser.highlights == {}
    browser.analyze()
    assert len(browser.sentence_marks) == 2


def test_a_reply_about_replaced_text_is_not_shown(browser, script, page):
    script.may_answer.clear()
    browser.click_icon()
    browser.wait_for(lambda: script.posts)
    page.evaluate(NEW_STORY)
    script.may_answer.set()
    expect(browser.panel).to_contain_text("The page has changed")


def test_marks_outlive_a_tidied_address_and_a_rerender_but_not_an_edit(browser, script, page):
    browser.analyze()
    script.may_answer.clear()  # The report on the edited page would take the old sentence off the list.
    first, _ = browser.sentence_marks
    page.evaluate("location.hash = '#comments'; history.replaceState({}, '', '?seen=1')")
    page.evaluate("document.body.innerHTML = document.body.innerHTML.replace('a yacht', 'a canoe')")
    expect(browser.panel).to_contain_text("not found on the page")
    assert browser.sentence_marks == [first]


def test_a_second_click_does_not_cancel_the_first(browser, script, page):
    script.may_answer.clear()
    browser.click_icon()
    browser.click_icon()
    browser.wait_for(lambda: script.posts)
    page.wait_for_timeout(1000)
    script.may_answer.set()
    browser.wait_for_outcome()
    assert ["html" in post for post in script.posts] == [True, False]


def test_a_page_that_is_still_loading_is_read_whole(browser, script, page):
    first_half, marker, second_half = page_source("column").partition("The minimum wage should")
    page.evaluate("(html) => { document.open(); document.write(html); }", first_half)
    browser.click_icon()
    expect(browser.panel).to_contain_text("Waiting for the page")
    page.evaluate("(html) => { document.write(html); document.close(); }", marker + second_half)
    browser.wait_for_outcome()
    assert "a yacht" in script.posts[0]["html"]
