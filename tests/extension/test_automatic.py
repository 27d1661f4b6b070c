"""Analysis without a click, many tabs at once, and private windows."""

import time

import pytest

from prism_local.userdata.corrections import stored_corrections

from .base import page_source

SERVER = "http://127.0.0.1/*"


def test_all_articles_asks_for_the_permission_and_leaves_private_windows_alone(firefox, server):
    def is_granted(url="https://any.test/"):
        return firefox.in_browser(f"return extension.allowedOrigins.matches(Services.io.newURI('{url}'))")

    firefox.configure(server.port, server.token)
    server.call("PUT", "/v1/library/settings", {"history": True})
    assert not is_granted()
    firefox.open_settings()
    firefox.press("#everywhere")
    firefox.wait_for(is_granted)
    try:
        firefox.open(page_source("column"))
        firefox.wait_for_mark("cowardly")
        firefox.wait_for(lambda: server.call("GET", "/v1/library/export")["articles"])
        server.posts.clear()

        with firefox.private_window("http://news.test/private"):
            firefox.pause(2)
            assert server.posts == []
            firefox.analyze()
            assert not firefox.has(".switch")
            firefox.hover_over(firefox.sentence_marks[0])
            firefox.wait_for_text("even from this private window", ".card")
        assert {path for path, _ in server.posts} == {"/v1/analyze"} and stored_corrections() == []
    finally:
        firefox.open_settings()
        firefox.press("#everywhere:checked")
        firefox.wait_for(lambda: not is_granted())
    assert is_granted(server.url)


def origins(browser):
    return set(browser.worker.evaluate("chrome.permissions.getAll()")["origins"])


@pytest.fixture
def consenting(browser):
    """Headless Chromium cannot show its prompt, so the answers are given beforehand on its own extensions page."""

    def consent(*patterns):
        browser.open_tab("chrome://extensions")
        grant = "([id, site]) => chrome.developerPrivate.addHostPermission(id, site)"
        for pattern in patterns:
            browser.evaluate(grant, [browser.extension_id, pattern])

    consent("https://daily.test/*", "*://*/*")
    yield browser
    # The other tests must find the extension as it is installed, with no way into a page but the click.
    browser.worker.evaluate("chrome.permissions.remove({origins: ['*://*/*']})")
    consent(SERVER)
    browser.open_settings()
    browser.evaluate("(site) => chrome.permissions.request({origins: [site]})", SERVER)
    assert origins(browser) == {SERVER}


def test_chromium_keeps_its_other_sites_when_all_articles_is_switched_off(consenting, script):
    def chosen_sites():
        return len(browser.worker.evaluate("chrome.storage.local.get('sites')")["sites"])

    browser = consenting
    script.marks = [("cowardly", "loaded_language", False)]
    browser.open(page_source("column"), "https://daily.test/first")
    browser.analyze()
    assert origins(browser) == {SERVER}
    browser.press(".switch")
    browser.wait_for(lambda: browser.has(".switch[aria-checked='true']"))

    browser.open_settings()
    browser.press("#everywhere")
    browser.wait_for(lambda: chosen_sites() == 2)
    browser.open(page_source("column"), "https://any.test/story")
    browser.wait_for_mark("cowardly")

    browser.open_settings()
    browser.press("#everywhere:checked")
    browser.wait_for(lambda: chosen_sites() == 1)
    browser.open(page_source("column"), "https://any.test/other")
    browser.pause(1)
    browser.open(page_source("column"), "https://daily.test/second")
    browser.wait_for_mark("cowardly")
    assert "https://any.test/other" not in [post.get("url") for post in script.posts]
    assert SERVER in origins(browser)


def test_twenty_tabs_that_are_turned_away_all_get_their_answer(browser, server, site):
    browser.configure(server.port, server.token)
    browser.worker.evaluate("(site) => chrome.storage.local.set({sites: [site]})", SERVER)
    site.html = page_source("column")
    with server.busy():
        tabs = [browser.open_tab(f"{site.url}/{n}") for n in range(20)]
        browser.wait_for(lambda: len({post["url"] for post in server.sent_to("/v1/analyze")}) == 20)
    assert server.refusals >= 19  # The last may have been recorded before it was refused.
    for tab in tabs:
        browser.switch_to(tab)
        browser.wait_for_mark("cowardly")


def test_retry_after_is_honoured(browser, script):
    times = []

    def refuse_once(request):
        times.append(time.monotonic())
        return script.analyze(request) if len(times) > 1 else (503, {"error": {"code": "busy", "message": "Busy."}})

    script.answer, script.retry_after_s = refuse_once, 2
    browser.open(page_source("column"))
    browser.analyze()
    assert times[1] - times[0] >= 2
