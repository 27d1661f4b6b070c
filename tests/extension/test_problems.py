"""Each way of getting no report has its own message, and only our server is sent anything."""

import pytest
from playwright.sync_api import expect

from prism_local.report import Report
from prism_local.userdata.settings import DEFAULT_PORT
from prism_local.userdata.tokens import rotate_token
from support.servers import free_port

from .base import page_source


def test_server_stopped(browser):
    port = free_port()
    browser.configure(port, "a token")
    browser.open(page_source("column"))
    browser.analyze()
    for words in ("The server is not running", f"prism-local serve --port {port}", f'ARGS="--port {port}"'):
        expect(browser.panel).to_contain_text(words)
    browser.wait_for(lambda: browser.badge == "!")
    advice = "(port) => Wording.line(Wording.failure({code: 'no_answer', port}))"
    assert f"serve --port {port}" in browser.in_content_script(advice, port)
    assert "--port" not in browser.in_content_script(advice, DEFAULT_PORT)


def test_a_failure_goes_when_the_reader_comes_back_from_fixing_it(firefox, server):
    """Playwright keeps every tab of Chromium's in focus."""
    firefox.configure(server.port, "an old token")
    article = firefox.open(page_source("column"))
    firefox.analyze()
    assert "different token" in firefox.text()
    firefox.open_settings()
    firefox.configure(server.port, server.token)
    firefox.switch_to(article)
    firefox.wait_for_mark("cowardly")
    assert not firefox.has(".notice")


def test_the_settings_follow_the_server(browser, server):
    browser.configure(server.port, server.token)
    settings = browser.open_settings()
    expect(settings.locator("#history")).to_be_enabled()
    token = rotate_token()
    expect(settings.locator("#connection")).to_contain_text("different token")
    expect(settings.locator("#history")).to_be_disabled()
    browser.press("#library")
    expect(settings.locator("#library-status")).to_contain_text("different token")
    browser.configure(server.port, token)
    expect(settings.locator("#connection")).to_contain_text("Connected")
    expect(settings.locator("#library-status")).to_be_empty()
    expect(settings.locator("#history")).to_be_enabled()


@pytest.mark.parametrize("status", ["not_article", "unsupported_language"])
def test_a_second_click_closes_a_refusal(browser, script, status):
    script.reply_with(Report(status, "", {}).to_dict())
    browser.open(page_source("column"))
    browser.analyze()
    browser.click_icon()
    expect(browser.panel).to_have_count(0)
    assert len(script.posts) == 1


def test_a_copy_without_settings(browser):
    (browser.folder / "config.json").unlink(missing_ok=True)
    browser.open(page_source("column"))
    browser.analyze()
    expect(browser.panel).to_contain_text("not set up")


@pytest.mark.parametrize(
    ("health", "message"),
    [
        ({"service": "printer"}, "Another program is using port"),
        ({"api": 2}, "different version"),
        ({"proof": "0" * 64}, "different token"),
        ({"proof": None, "state": "loading"}, "different token"),
    ],
)
def test_a_server_that_is_not_ours_gets_neither_token_nor_page(browser, script, health, message):
    script.health |= health
    browser.open(page_source("column"))
    browser.analyze()
    expect(browser.panel).to_contain_text(message)
    assert script.posts == []
    assert script.headers_seen and not any(script.token in seen for seen in script.headers_seen)


def test_a_loading_then_busy_server_is_waited_for(browser, script):
    script.health["state"] = "loading"
    browser.open(page_source("column"))
    browser.click_icon()
    expect(browser.panel).to_contain_text("Loading the models")
    for done, words in [(315e6, "315 MB of 1.9 GB"), (1425e6, "1.4 GB of 1.9 GB")]:
        script.health["progress"] = {"step": "Downloading the models", "done": done, "total": 1.9e9}
        expect(browser.panel).to_contain_text(f"Downloading the models…{words}")
    expect(browser.panel.get_by_role("progressbar")).to_have_attribute("value", "0.75")
    loading = {"error": {"code": "loading"}, "progress": {"step": "Preparing the models", "done": None, "total": None}}
    script.answer = lambda _: (503, loading)
    script.health["state"] = "ready"
    expect(browser.panel).to_contain_text("Preparing the models…Leave this open")
    expect(browser.panel.get_by_role("progressbar")).to_be_hidden()
    script.answer = lambda _: (503, {"error": {"code": "busy", "message": "Busy."}})
    expect(browser.panel).to_contain_text("busy")
    script.answer = script.analyze
    expect(browser.panel.locator(".sentences")).to_be_visible()


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((500, {"error": {"code": "internal", "message": "See the log."}}), "See the log."),
        ((200, []), "not a report"),
        ((200, {"status": "ok", "sentences": []}), "different version"),
    ],
)
def test_a_failed_analysis_is_explained_and_a_click_tries_again(browser, script, answer, message):
    script.answer = lambda _: answer
    browser.open(page_source("column"))
    browser.analyze()
    expect(browser.panel).to_contain_text(message)
    script.answer = script.analyze
    browser.click_icon()
    expect(browser.panel.locator(".sentences")).to_be_visible()


def test_a_server_that_goes_away_in_mid_request_is_waited_for(browser, script):
    def hang_up(_):
        raise ConnectionResetError

    script.answer = hang_up
    browser.open(page_source("column"))
    browser.click_icon()
    expect(browser.panel).to_contain_text("has gone away")
    script.answer = script.analyze
    expect(browser.panel.locator(".sentences")).to_be_visible()


def test_an_oversized_page_is_not_sent(browser, script):
    browser.open(f"<p class='{'x' * 5_300_000}'>The council met.</p>")
    browser.analyze()
    expect(browser.panel).to_contain_text("too large")
    assert script.posts == []


def test_a_browser_page_is_explained_in_a_popup(browser):
    browser.open("").unroute("**/*")
    browser.page.goto("chrome://version")
    browser.click_icon()
    browser.wait_for(lambda: browser.badge == "!")
    browser.wait_for(
        lambda: any(
            target["title"] == "prism-local" and target["url"].endswith("unavailable.html")
            for target in browser.cdp.send("Target.getTargets")["targetInfos"]
        )
    )
