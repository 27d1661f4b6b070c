"""What a reader does with the marks, in both browsers and against the real server."""

import json

from .base import ROOT, page_source, published
from .firefox import FirefoxReader

LOADED = "The mayor’s cowardly allies have spent months peddling absurd scare stories to protect their greedy donors."
SELECT = (
    "(selector) => { getSelection().selectAllChildren(document.querySelector(selector)); return `${getSelection()}`; }"
)


def test_marks_come_before_the_stance_and_a_second_click_removes_them(either, server):
    either.open(page_source("column"))
    server.may_judge.clear()
    either.click_icon()
    either.wait_for_mark(LOADED)
    either.wait_for_text("Working this out")
    server.may_judge.set()
    either.wait_for_outcome()
    assert "Working this out" not in either.text()
    either.wait_for(lambda: either.badge == str(len(either.sentence_marks)))
    either.click_icon()
    either.wait_for(lambda: not either.has(".panel") and either.badge == "")
    assert either.highlights == {}


def test_a_selection_is_analysed_alone_and_kept_out_of_the_history(either, server, site):
    server.call("PUT", "/v1/library/settings", {"history": True})
    site.html = f"<p>{LOADED}</p><p>The council met. <span id='chosen'>{LOADED}</span> It rained.</p>"
    either.open_tab(site.url)
    either.choose_from_menu(either.evaluate(SELECT, "#chosen"))
    either.wait_for_outcome()
    assert (either.sentence_marks, either.marked_parents) == ([LOADED], {"chosen"})
    assert not either.has(".library")
    either.pause(0.5)
    assert [post["text"] for post in server.sent_to("/v1/analyze")] == [LOADED] * 2
    assert not server.sent_to("/v1/library/history")


def test_the_shortcut_hides_and_shows_the_marks(either, server):
    either.open(page_source("column"))
    either.analyze()
    marks, requests = either.sentence_marks, len(server.sent_to("/v1/analyze"))
    either.press_shortcut()
    either.wait_for(lambda: either.highlights == {})
    either.press_shortcut()
    either.wait_for(lambda: either.sentence_marks == marks)
    assert len(server.sent_to("/v1/analyze")) == requests


def test_a_type_that_is_switched_off_goes_from_an_open_page(either):
    article = either.open(page_source("column"))
    either.analyze()
    settings = either.open_settings()
    for is_shown in (False, True):
        either.switch_to(settings)
        either.press("#types input")
        either.switch_to(article)
        either.wait_for(lambda is_shown=is_shown: ("Your settings hide" not in either.text()) == is_shown)
        assert (LOADED in either.sentence_marks) == is_shown


def test_saving_and_history_store_an_article_only_when_asked(either, server):
    def library():
        return server.call("GET", "/v1/library/export")["articles"]

    either.open(page_source("column"))
    either.analyze()
    either.evaluate(f"() => {ROOT}.querySelector('.library .action').click()")
    either.wait_for(lambda: server.sent_to("/v1/library/history"))
    assert library() == [] and not server.sent_to("/v1/library/articles")
    either.press(".library .action")
    either.wait_for_text("Saved in your library")
    [saved] = library()
    assert saved["title"] == "Alder Falls should raise its minimum wage" and saved["url"].endswith("/local/story")

    server.call("DELETE", "/v1/library/everything")
    either.open_settings()
    either.press("#history:enabled")
    either.wait_for(lambda: server.call("GET", "/v1/library/settings")["history"])
    either.open(page_source("column"))
    either.analyze()
    assert LOADED in either.wait_for(library)[0]["text"]


def test_other_perspectives_are_shown_where_the_page_cannot_read_them(either, server):
    other = {
        "title": "Alder Falls should <b>not raise</b> its minimum wage",
        "url": "https://gazette.test/wage",
        "text": "Alder Falls council votes this week on a $16 minimum wage, up from $12, phased in over three years "
        "for local workers. The mayor's allies have opposed it for months.",
    }
    server.call("POST", "/v1/library/articles", other)
    assert server.call("POST", "/v1/library/perspectives", {"html": page_source("column")})["perspectives"]
    policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    either.open(page_source("column"), headers=policy)
    either.analyze()
    either.press(".library [aria-expanded]")
    links = "() => Array.from(document.links, (link) => [link.textContent, link.href])"
    assert either.wait_for(lambda: either.in_perspectives(links)) == [[other["title"], other["url"]]]
    search = "(words) => { try { return find(words, false, false, true, false, true); } catch { return 'refused'; } }"
    assert either.evaluate(search, "not raise") == either.evaluate(search, "not there")
    frames, markup = either.evaluate(f"() => [frames.length, {ROOT}.innerHTML]")
    assert frames == 0 and "gazette" not in markup and "extension:" not in markup
    assert "extension:" not in json.dumps(either.evaluate("() => performance.getEntries().map((entry) => entry.name)"))


def test_other_perspectives_open_the_story_report_and_no_other_address(browser, server):
    browser.configure(server.port, server.token)
    texts = {
        "foxnews.com": "The Alder Falls council votes this week on a $16 minimum wage, up from $12, for local workers.",
        "msnbc.com": "Workers in Alder Falls may get a raise, as its council weighs lifting the minimum wage to $16.",
    }
    for host, text in texts.items():
        article = {"title": "Alder Falls to vote on its minimum wage", "url": f"https://{host}/wage", "text": text}
        server.call("POST", "/v1/library/articles", article)
    page = browser.open(page_source("column"))
    browser.analyze()
    browser.press(".library [aria-expanded]")
    assert "Fox News: right (" in browser.wait_for(lambda: browser.in_perspectives("() => document.body?.innerText"))
    assert browser.in_perspectives("() => chrome.runtime.sendMessage({kind: 'report', path: '@a.test/'})") is False
    with browser.context.expect_page() as opened:
        page.frames[1].get_by_role("button", name="Open the story report").click()
    opened.value.wait_for_url(f"http://127.0.0.1:{server.port}/compare?story=1")


def test_always_on_this_site_marks_quietly_until_it_is_switched_off(either, server, site):
    site.html = published("/story", page_source("column"))
    either.open_tab(f"{site.url}/story?first")
    either.pause(1)
    assert server.posts == []
    either.analyze()
    either.press("#always")
    if isinstance(either, FirefoxReader):
        either.switch_to(either.wait_for(either.settings_tab))
        either.wait_for_text("Connected", "#connection")
        either.press("#chosen input")
        either.wait_for(lambda: either.has("#chosen input:checked"))
    else:
        either.wait_for(lambda: either.has("#always[aria-checked='true']"))

    either.open_tab(f"{site.url}/story?second")
    either.wait_for_mark(LOADED)
    assert not either.evaluate(f"() => !!{ROOT}")
    either.evaluate(
        "() => { history.pushState({}, '', '/story?third'); document.querySelector('em').textContent = 'vile lies'; }"
    )
    either.wait_for_mark("vile lies")
    either.analyze()
    either.press("#always[aria-checked='true']")
    either.wait_for(lambda: either.has("#always[aria-checked='false']"))
    either.open_tab(f"{site.url}/story?fourth")
    either.pause(1)
    assert either.highlights == {}


def test_a_wrong_token_a_loading_server_and_a_busy_one_are_told_apart(either, server, analyzer):
    either.configure(server.port, "an old token")
    either.open(page_source("column"))
    either.click_icon()
    either.wait_for_text("The server has a different token")
    either.configure(server.port, server.token)
    server.service.analyzer = None
    either.press(".retry")
    either.wait_for_text("Loading the models")
    with server.busy():
        server.service.analyzer = analyzer
        either.wait_for_text("The server is busy")
    either.wait_for_mark(LOADED)
