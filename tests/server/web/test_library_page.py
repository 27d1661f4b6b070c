"""The page at `/library`, in Chromium."""

import json

import pytest
from playwright.sync_api import expect, sync_playwright

from support.accounts import ACCOUNTS

TIMEOUT_MS = 60_000
GUNS = {"text": "Background checks on all gun sales are overdue.", "title": "Checks", "url": "https://a.example/checks"}
MARKUP = {"text": "Simmer <b>lentils</b>.", "title": "<img src=x>", "url": "javascript:alert(1)"}


@pytest.fixture
def page(chromium_path, live_server):
    live_server.request("DELETE", "/v1/library/everything")
    for article in (GUNS, MARKUP):
        live_server.request("POST", "/v1/library/articles", article)
    with sync_playwright() as playwright:
        page, problems = playwright.chromium.launch(executable_path=chromium_path).new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: "Content Security" in message.text and problems.append(message.text))
        page.goto(f"{live_server.url}/library#token={live_server.token}")
        yield page
    live_server.request("PUT", "/v1/library/settings", {"history": False})
    live_server.request("DELETE", "/v1/library/everything")
    assert not problems


def shows(locator, text):
    expect(locator).to_contain_text(text, timeout=TIMEOUT_MS)


def test_chart_browse_and_search(page, live_server):
    shows(page.locator("#chart-summary"), "2 articles, 1 of them on no topic")
    topic = live_server.request("POST", "/v1/library/reading")[1]["topics"][0]
    headers = ["Topic", "Leans left", "Argues both ways", "Leans right", "No side found"]
    expect(page.get_by_role("columnheader")).to_have_text(headers)
    counts = page.get_by_role("row", name=topic["name"]).get_by_role("cell")
    expect(counts).to_have_text([str(topic[stance]) for stance in ("left", "mixed", "right", "none")])
    shows(page.locator("#articles h3"), [MARKUP["title"], GUNS["title"]])
    expect(page.locator("#articles a")).to_have_attribute("href", GUNS["url"])
    page.get_by_label("Words to find").fill("lentil")
    page.keyboard.press("Enter")
    shows(page.locator("#found"), "Found 1 of 2")
    page.locator("#articles > li:only-child").get_by_text("Whole text").click()
    shows(page.locator(".text"), MARKUP["text"])


def test_stories_and_what_a_row_opens(page, live_server):
    hosts = {"flood": ["msnbc.com", "reuters.com", "foxnews.com"], "strike": ["foxnews.com", "breitbart.com"]}
    shows(page.locator("#stories-note"), "No two articles")
    for event, outlets in hosts.items():
        for host, (title, text) in zip(outlets, ACCOUNTS[event], strict=False):
            article = {"title": f"{title} <i>", "text": text, "url": f"https://{host}/{event}"}
            live_server.request("POST", "/v1/library/articles", article)
    page.evaluate("dispatchEvent(new Event('focus'))")
    shows(page.locator("#stories .coverage"), ["1 left1 center1 right", "0 left0 center2 rightOnly the right"])
    page.get_by_label("Stories to list").select_option("Covered by one side alone")
    expect(page.locator("#stories h3")).to_have_text([f"{ACCOUNTS['strike'][0][0]} <i>"])
    row = page.locator("#articles > li").first
    row.get_by_role("button", name="Marks").click()
    shows(row.locator(".view"), "sentences marked")
    row.get_by_role("button", name="Other perspectives").click()
    shows(row.locator(".accounts li"), ["Fox News: right ("])
    row.get_by_role("button", name="Story", exact=True).click()
    shows(row.locator(".view .coverage"), "2 right")
    assert row.get_by_role("link", name="Story report").get_attribute("href").startswith("/compare?story=")
    assert not page.locator("main i").count()
    page.once("dialog", lambda dialog: dialog.accept())
    row.get_by_role("button", name="Delete").click()
    shows(page.locator("#stories-note"), "No story here was covered by one side alone")


def test_history_export_and_delete(page, live_server):
    expect(page.get_by_role("switch")).not_to_be_checked(timeout=TIMEOUT_MS)
    page.get_by_role("switch").check()
    shows(page.get_by_role("status"), "history is on")
    assert live_server.request("GET", "/v1/library/settings")[1] == {"history": True}
    with page.expect_download() as saved:
        page.get_by_role("button", name="Export everything").click()
    texts = [json.loads(line)["text"] for line in saved.value.path().read_text().splitlines()]
    assert texts == [GUNS["text"], MARKUP["text"]]
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Delete everything").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete Checks").click()
    shows(page.locator("#found"), "1 article.")
    page.get_by_role("button", name="Delete everything").click()
    shows(page.locator("#found"), "The library is empty")
    shows(page.locator("#chart-summary"), "Nothing to chart")


def test_coming_back_shows_what_changed_elsewhere_and_disturbs_nothing_else(page, live_server):
    shows(page.locator("#found"), "2 articles.")
    page.get_by_text("Whole text").first.click()
    live_server.request("PUT", "/v1/library/settings", {"history": True})
    with page.expect_response("**/v1/library/articles?"):
        page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.get_by_role("switch")).to_be_checked()
    page.wait_for_load_state("networkidle")
    expect(page.locator(".view:visible")).to_have_count(1)
    live_server.request("DELETE", "/v1/library/everything")
    page.evaluate("dispatchEvent(new Event('focus'))")
    shows(page.locator("#found"), "The library is empty")
    expect(page.locator("#articles li")).to_have_count(0)
