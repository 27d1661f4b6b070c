"""Analysis without a click, many tabs at once, and private windows."""

import time

from prism_local.userdata.corrections import stored_corrections

from .base import SERVER_SITE, page_source, published

STORY = published("/story", page_source("column"))


def test_all_articles_asks_for_the_permission_and_leaves_private_windows_alone(firefox, server):
    is_granted = firefox.may_enter
    firefox.configure(server.port, server.token)
    server.call("PUT", "/v1/library/settings", {"history": True})
    assert not is_granted()
    firefox.open_settings()
    firefox.press("#everywhere")
    firefox.wait_for(is_granted)
    try:
        firefox.open(STORY, "http://news.test/story")
        firefox.wait_for_mark("cowardly")
        firefox.wait_for(lambda: server.call("GET", "/v1/library/export")["articles"])
        server.posts.clear()

        with firefox.private_window("http://news.test/story"):
            firefox.pause(2)
            assert server.posts == []
            firefox.analyze()
            assert not firefox.has("#always")
            firefox.hover_over(firefox.sentence_marks[0])
            firefox.wait_for_text("even from this private window", ".card")
        assert {path for path, _ in server.posts} == {"/v1/analyze", "/v1/corrections/lookup"}
        assert stored_corrections() == []
    finally:
        firefox.open_settings()
        firefox.press("#everywhere:checked")
        firefox.wait_for(lambda: not is_granted())
    assert is_granted(server.url)


def test_chromium_keeps_its_other_sites_when_all_articles_is_switched_off(consenting, script):
    def chosen_sites():
        return browser.worker.evaluate("chrome.storage.local.get('sites')")["sites"]

    browser = consenting
    script.marks = [("cowardly", "loaded_language")]
    browser.open(STORY, "https://www.daily.test/story")
    browser.analyze()
    assert browser.origins == {SERVER_SITE}
    browser.press("#always")
    browser.wait_for(lambda: browser.has("#always[aria-checked='true']"))

    browser.open_settings()
    browser.press("#everywhere")
    browser.wait_for(lambda: "*://*/*" in chosen_sites())
    browser.open(STORY, "https://any.test/story")
    browser.wait_for_mark("cowardly")

    browser.open_settings()
    browser.press("#everywhere:checked")
    browser.wait_for(lambda: "*://*/*" not in chosen_sites())
    browser.open(STORY, "https://other.test/story")
    browser.pause(1)
    for site in ("https://www.daily.test", "https://daily.test", "http://daily.test"):  # All one site.
        browser.open(STORY, f"{site}/story")
        browser.wait_for_mark("cowardly")
    assert "https://other.test/story" not in [post.get("url") for post in script.posts]
    assert SERVER_SITE in browser.origins


def test_a_site_that_is_stored_with_one_scheme_and_host_stays_chosen(consenting, script):
    script.marks, pattern = [("cowardly", "loaded_language")], "https://www.daily.test/*"
    consenting.open_settings()
    consenting.evaluate("(site) => chrome.permissions.request({origins: [site]})", pattern)
    consenting.evaluate("(site) => chrome.storage.local.set({sites: [site]})", pattern)
    consenting.wait_for_text("Always on daily.test", "#chosen")
    consenting.open(STORY, "https://www.daily.test/story")
    consenting.wait_for_mark("cowardly")
    consenting.open_settings()
    consenting.press("#chosen input:checked")
    consenting.wait_for(lambda: consenting.origins == {SERVER_SITE})


def test_twenty_tabs_that_are_turned_away_all_get_their_answer(browser, server, site):
    browser.configure(server.port, server.token)
    browser.worker.evaluate("(site) => chrome.storage.local.set({sites: [site]})", SERVER_SITE)
    site.html = STORY
    with server.busy():
        tabs = [browser.open_tab(f"{site.url}/story?{n}") for n in range(20)]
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
