"""The page at `/compare`, in Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

ANALYSIS_TIMEOUT_MS = 120_000
LOADED = "Its reckless, idiotic scheme is a disgraceful betrayal by corrupt radicals."


@pytest.fixture(scope="module")
def browser(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)


@pytest.fixture
def page(browser, live_server):
    page = browser.new_context().new_page()
    page.set_default_timeout(ANALYSIS_TIMEOUT_MS)
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: "Content Security" in message.text and problems.append(message.text))
    page.on("request", lambda request: request.url.startswith(live_server.url) or problems.append(request.url))
    page.goto(f"{live_server.url}/#token={live_server.token}")
    yield page
    page.context.close()
    assert not problems


def compare(page, first, second):
    page.get_by_role("link", name="Compare").click()
    page.get_by_label("Article A").fill(first)
    page.get_by_label("Article B").fill(second)
    page.get_by_role("button", name="Compare").click()


def test_two_articles_stand_side_by_side_on_screen_and_on_paper(page):
    guns = "Congress must pass stricter gun laws. Background checks on every gun sale save lives."
    compare(page, f"{guns} {LOADED}", "The recipe calls for two <b>eggs</b> and a cup of flour.")
    page.locator("#result").wait_for()
    page.get_by_label("Source of B").fill("<i>The Cook</i>")
    first, second = page.locator("#articles section").all()
    expect(first.locator("mark", has_text="reckless")).to_have_count(1)
    expect(second).to_contain_text("Article B: <i>The Cook</i>No sentence was marked")
    expect(second).to_contain_text("two <b>eggs</b>")
    expect(page.locator("tbody tr", has_text="gun").first.locator("td").last).to_have_text("Not among its topics")

    page.set_viewport_size({"width": 680, "height": 960})  # A4, less its margins
    page.emulate_media(media="print", color_scheme="dark")
    expect(page.locator("#form")).to_be_hidden()
    expect(page.get_by_role("navigation")).to_be_hidden()
    expect(page.locator("body")).to_have_css("color", "rgb(0, 0, 0)")
    assert first.bounding_box()["y"] == second.bounding_box()["y"]
    lines = page.locator("#key mark").evaluate_all("marks => marks.map((m) => getComputedStyle(m).textDecorationStyle)")
    assert len(set(lines)) == 4


def test_comparing_names_the_article_at_fault(page):
    compare(page, LOADED, "")
    expect(page.get_by_role("status")).to_contain_text("Paste article B")
    compare(page, LOADED, "Die Regierung hat am Montag ein neues Gesetz beschlossen, das die Mieten begrenzen soll.")
    page.get_by_text("Article B: This text is not in English").wait_for()
    expect(page.get_by_role("button", name="Print")).to_be_disabled()


def test_a_pasted_address_is_told_what_to_do(page):
    compare(page, LOADED, "https://news.example/a")
    expect(page.get_by_role("status")).to_contain_text("Article B: That is an address")
