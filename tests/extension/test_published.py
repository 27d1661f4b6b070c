"""Without a click, only published articles are read, and only on the sites that the reader wants."""

import json

import pytest
from playwright.sync_api import expect

from .base import page_source, published

LETTER = page_source("webmail")
DATED = "<meta property='article:published_time' content='2025-03-04'>"


def linked(**data):
    return f"<script type='application/ld+json'>{json.dumps(data)}</script>"


def addressed(url):
    return f"<link rel='canonical' href='{url}'>"


NEWS = linked(**{"@type": "NewsArticle", "datePublished": "2025-03-04"})
# Each is the letter, under the tags that such a page has.
PRIVATE = {
    "https://mail.test/inbox/1": "",
    "https://mail.test/inbox/newsletter": NEWS + published("https://daily.test/story"),
    "https://mail.test/#/inbox/2": published("https://mail.test/"),
    "https://docs.test/d/1/edit": "<meta property='og:type' content='article'>" + addressed("/d/1/edit"),
    "https://chat.test/team/general": f"<meta property='og:type' content='website'>{DATED}{addressed('/team/general')}",
    "https://forum.test/t/staff/7": linked(**{"@type": "DiscussionForumPosting", "datePublished": "2025-03-04"})
    + addressed("/t/staff/7"),
    "https://bank.test/messages/3": linked(**{"@type": "BankOrCreditUnion"}) + addressed("/messages/3"),
    "https://blog.test/draft": published("/draft") + "<meta name='robots' content='max-snippet:-1, NOINDEX'>",
    "https://blog.test/?page=messages": published("/?p=12"),
    **{
        f"http://{host}/news/layoffs": published("/news/layoffs")
        for host in ("intranet", "wiki.acme.internal", "hr.corp", "10.1.2.3", "[fd00::1]")
    },
}
PUBLIC = {
    "https://daily.test/a?utm_source=x#comments": published("https://www.daily.test/a/"),
    "https://daily.test/b": linked(**{"@graph": [{"@type": ["BlogPosting"], "datePublished": "2025"}]})
    + "<script type='application/ld+json'>{broken</script><meta property='og:url' content='/b'>",
    "https://daily.test/?p=12": "<div itemscope itemtype='https://schema.org/Article'><time itemprop='datePublished'>"
    + "</time></div>"
    + addressed("/?p=12"),
}


@pytest.fixture
def everywhere(consenting, script):
    script.marks = [("cowardly", "loaded_language"), ("useless", "loaded_language")]
    consenting.open_settings()
    consenting.press("#everywhere")
    consenting.wait_for(lambda: consenting.worker.evaluate("chrome.storage.local.get('sites')"))
    return consenting


def addresses_sent(script):
    return [post["url"] for post in script.posts if "html" in post]


def test_private_pages_need_a_click_and_published_ones_do_not(everywhere, script):
    for url, tags in PRIVATE.items():
        everywhere.open(LETTER + tags, url, beside=True)
    for url, tags in PUBLIC.items():
        everywhere.open(page_source("column") + tags, url, beside=True)
        everywhere.wait_for_mark("cowardly")
    everywhere.pause(2)
    assert addresses_sent(script) == [url.partition("#")[0] for url in PUBLIC]
    assert "biopsy" not in json.dumps(script.posts)

    everywhere.open(LETTER, "https://mail.test/inbox/1")
    everywhere.analyze()
    everywhere.wait_for_mark("useless")


def test_a_letter_stays_out_of_the_history(either_everywhere, server):
    reader = either_everywhere
    server.call("PUT", "/v1/library/settings", {"history": True})
    reader.open(LETTER, "http://mail.test/inbox")
    reader.pause(2)
    assert server.posts == []

    # An app that goes from an article to the reader's messages, and keeps the article's tags.
    reader.open(published("/story", page_source("column")), "http://news.test/story")
    reader.wait_for(lambda: server.call("GET", "/v1/library/export")["articles"])
    move = "history.pushState({}, '', '/messages'); document.title = 'Inbox'"
    reader.evaluate(f"(html) => {{ {move}; document.body.innerHTML = html; }}", LETTER)
    reader.pause(2.5)
    assert "biopsy" not in json.dumps(server.posts) and reader.highlights == {}


def test_tags_that_come_after_the_page_are_seen(everywhere):
    page = everywhere.open(page_source("column"), "https://daily.test/story")
    add = "() => document.head.insertAdjacentHTML('beforeend', tags)"
    page.evaluate(f"(tags) => {{ document.title = 'Wages'; setTimeout({add}, 300); }}", published("/story"))
    everywhere.wait_for_mark("cowardly")


def test_a_site_can_be_excluded_in_the_panel_or_the_settings(everywhere, script):
    browser, article = everywhere, published("/story", page_source("column"))
    browser.open(article, "https://www.daily.test/story")
    browser.wait_for_mark("cowardly")
    browser.analyze()
    browser.press("#always[aria-checked='true']")
    browser.wait_for(lambda: browser.has("#always[aria-checked='false']"))
    settings = browser.open_settings()
    for typed, is_valid in (("not a site", False), (" HTTPS://www.Work.test/a/page ", True)):
        settings.fill("#site", typed)
        settings.press("#site", "Enter")
        assert settings.evaluate("site.validity.customError") != is_valid
    expect(settings.locator("#excluded li")).to_have_text(["Never on daily.test", "Never on work.test"])

    script.posts.clear()
    for host in ("daily.test", "www.daily.test", "wiki.work.test", "homework.test"):
        browser.open(article, f"https://{host}/story", beside=True)
    browser.wait_for_mark("cowardly")
    browser.pause(1)
    assert addresses_sent(script) == ["https://homework.test/story"]

    browser.switch_to(settings)
    browser.press("#excluded input")
    browser.wait_for(lambda: browser.worker.evaluate("chrome.storage.local.get()")["excluded"] == ["work.test"])
    browser.open(article, "https://daily.test/story")
    browser.wait_for_mark("cowardly")
