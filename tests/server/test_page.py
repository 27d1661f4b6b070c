"""The page at `/`, in Chromium."""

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
    page = browser.new_page()
    page.set_default_timeout(ANALYSIS_TIMEOUT_MS)
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: "Content Security" in message.text and problems.append(message.text))
    page.on("request", lambda request: request.url.startswith(live_server.url) or problems.append(request.url))
    page.goto(f"{live_server.url}/#token={live_server.token}")
    yield page
    page.close()
    assert not problems


def analyse(page, text):
    page.get_by_label("Article text").fill(text)
    with page.expect_response("**/v1/analyze") as reply:
        page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_role("status")).not_to_have_text("Analysing…")
    return reply.value.json()


def test_the_sample_shows_marks_topics_and_evidence(page):
    page.get_by_role("button", name="Try a sample").click()
    page.locator("#article").wait_for()
    expect(page.locator("#article mark", has_text="reckless")).to_have_count(1)
    expect(page.locator("#article mark", has_text="public library")).to_have_count(0)
    evidence = page.locator(".evidence[open] button").first
    evidence.click()
    assert page.locator("#article :focus").text_content() == evidence.text_content()


def test_text_stays_text_and_offsets_count_code_points(page):
    report = analyse(page, f"😀😀 The <img src=x> tag and &amp; were on the <b>agenda</b>.\n\n𝒜 {LOADED}")
    flagged = [sentence for sentence in report["sentences"] if sentence["flagged"]]
    words = [report["text"][word["start"] : word["end"]] for sentence in flagged for word in sentence["words"]]
    assert flagged
    assert page.locator("#article mark").all_text_contents() == [sentence["text"] for sentence in flagged]
    assert page.locator("#article b").all_text_contents() == words
    expect(page.locator("#article")).to_contain_text("<img src=x> tag and &amp;")


def test_each_kind_of_nothing_has_its_own_message(page):
    analyse(page, "The recipe calls for two eggs and a cup of flour.")
    expect(page.get_by_role("status")).to_contain_text("does not make the text unbiased or true")
    expect(page.locator("#topics")).to_contain_text("no topic we know")
    analyse(page, "Die Regierung hat am Montag ein neues Gesetz beschlossen, das die Mieten begrenzen soll.")
    expect(page.get_by_role("status")).to_contain_text("not in English")
    expect(page.locator("#result")).to_be_hidden()


def test_changing_the_sensitivity_analyses_again(page):
    analyse(page, LOADED)
    with page.expect_response("**/v1/analyze") as reply:
        page.get_by_label("Sensitivity").select_option("cautious")
    assert reply.value.json()["sensitivity"] == "cautious"


def test_the_token_leaves_the_address_and_survives_a_reload(page, live_server):
    assert page.url == f"{live_server.url}/"
    page.reload()
    assert analyse(page, LOADED)["status"] == "ok"


def test_without_the_token_it_says_where_to_get_it(page):
    page.evaluate("sessionStorage.clear()")
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("Open the link")
    analyse(page, LOADED)
    expect(page.get_by_role("status")).to_contain_text("Open the link")


def test_a_stopped_server_is_named(page):
    page.context.set_offline(True)
    page.get_by_role("button", name="Try a sample").click()
    expect(page.get_by_role("status")).to_contain_text("not running")
