"""The pages at `/` and `/topics`, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from prism_local.userdata.pack_search import find_topics
from prism_local.userdata.tokens import rotate_token
from prism_models.pack import Pack
from support.corpora import HEADLINE, VOICES

ANALYSIS_TIMEOUT_MS = 120_000
PATIENT = {"timeout": ANALYSIS_TIMEOUT_MS}
LOADED = "Its reckless, idiotic scheme is a disgraceful betrayal by corrupt radicals."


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


def analyse(page, text):
    page.get_by_label("Article text").fill(text)
    with page.expect_response("**/v1/analyze") as reply:
        page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_role("status")).not_to_have_text("Analysing…", **PATIENT)
    return reply.value.json()


def test_the_sample_shows_marks_topics_and_evidence(page):
    page.get_by_role("button", name="Try a sample").click()
    page.locator("#article").wait_for()
    expect(page.locator("#article mark", has_text="reckless")).to_have_count(1)
    expect(page.locator("#article mark", has_text="public library")).to_have_count(0)
    expect(page.locator("#article .headline")).to_have_text("Larkfield council splits over wages and guns")
    strongest = page.locator(".evidence > button").first
    strongest.click()
    assert page.locator("#article :focus").text_content() == strongest.text_content()
    page.get_by_label("Article text").fill(LOADED)
    expect(page.get_by_label("Headline")).to_have_value("")


def test_only_the_writers_bias_is_marked_until_the_reader_asks(page):
    page.get_by_label("Headline").fill(HEADLINE)
    analyse(page, VOICES)
    expect(page.locator("#count")).to_have_text("The headline and 1 of 5 sentences marked")
    expect(page.locator("#article mark")).to_contain_text([HEADLINE, "The cowardly council"])
    expect(page.locator("#article .reason").last).to_have_text(re.compile("^The writer .*“.*hysterical.*”"))
    expect(page.locator("#article .aside")).to_contain_text("Sign up")
    expect(page.locator("#article .label").last).to_have_text("Set aside: not the article")
    expect(page.locator("#article mark.quoted")).to_have_count(0)
    page.get_by_role("switch", name="Also mark quoted and reported bias (1)").check()
    expect(page.locator("#count")).to_have_text("The headline and 2 of 5 sentences marked")
    expect(page.locator("#article mark.quoted")).to_contain_text("disgraceful betrayal")
    expect(page.locator("#article .reason", has_text="idiotic").last).to_contain_text("The speaker (Ann Reyes)")


def test_a_click_steps_through_a_sources_sentences(page):
    analyse(page, VOICES)
    expect(page.get_by_role("list", name="Unnamed")).to_have_text("officials1 sentence")
    source = page.get_by_role("list", name="Named", exact=True).get_by_role("button", name="Ann Reyes 2 sentences")
    steps = [source.click, source.click, lambda: page.keyboard.press("Enter"), page.get_by_text("Previous").click]
    for step, (number, words) in zip(steps, [(1, "This reckless"), (2, "nine months")] * 2, strict=True):
        step()
        expect(page.locator("#place")).to_have_text(f"Ann Reyes: {number} of 2")
        expect(page.locator("#article .current")).to_contain_text(words)
    page.keyboard.press("Escape")
    expect(page.locator("#stepper")).to_be_hidden()
    expect(source).to_be_focused()


def test_the_marks_come_before_the_sides_of_the_same_article(page):
    sent, held = [], []

    def hold_the_sides(route):
        sent.append(route.request.post_data_json)
        if sent[-1]["stance"]:
            held.append(route)
        else:
            route.continue_()

    page.route("**/v1/analyze", hold_the_sides)
    page.get_by_label("Headline").fill("Senate to vote on gun bill")
    with page.expect_request(lambda request: request.method == "POST" and request.post_data_json["stance"]):
        analyse(page, "The Senate will vote on Tuesday on a bill to require background checks for gun sales.")
    expect(page.locator("#topics")).to_contain_text("Reading for topics")
    assert sent == [sent[1] | {"stance": False}, sent[0] | {"stance": True, "title": "Senate to vote on gun bill"}]
    held[0].continue_()
    expect(page.locator("#topics .stance")).to_have_text("No side found", **PATIENT)


def test_text_stays_text_and_offsets_count_code_points(page):
    report = analyse(page, f"The council met 😀😀 on the <img src=x> tag and &amp; the <b>agenda</b>.\n\n𝒜 {LOADED}")
    if page.get_by_role("switch").is_visible():  # Emoji can make it look like an embedded post.
        page.get_by_role("switch").check()
    flagged = [sentence for sentence in report["sentences"] if sentence["flagged"]]
    words = [report["text"][word["start"] : word["end"]] for sentence in flagged for word in sentence["words"]]
    assert flagged
    assert page.locator("#article mark").all_text_contents() == [sentence["text"] for sentence in flagged]
    assert page.locator("#article b").all_text_contents() == words
    expect(page.locator("#article")).to_contain_text("<img src=x> tag and &amp;")


def test_each_kind_of_nothing_has_its_own_message(page):
    analyse(page, "The recipe calls for two eggs and a cup of flour.")
    expect(page.get_by_role("status")).to_contain_text("does not make the text unbiased or true")
    expect(page.locator("#topics")).to_contain_text("no topic we know", **PATIENT)
    expect(page.locator("#sources")).to_have_text("No source was found.")
    analyse(page, "Die Regierung hat am Montag ein neues Gesetz beschlossen, das die Mieten begrenzen soll.")
    expect(page.get_by_role("status")).to_contain_text("not in English")
    expect(page.locator("#result")).to_be_hidden()


def test_changing_the_sensitivity_analyses_again(page):
    analyse(page, LOADED)
    # The first analysis may still be waiting for its topics.
    with page.expect_response(lambda answer: '"cautious"' in (answer.request.post_data or "")) as reply:
        page.get_by_label("Sensitivity").select_option("cautious")
    assert reply.value.json()["sensitivity"] == "cautious"


def test_the_token_leaves_the_address_and_survives_a_reload(page, live_server):
    assert page.url == f"{live_server.url}/"
    page.reload()
    assert analyse(page, LOADED)["status"] == "ok"


def sign_in(page, pasted):
    page.get_by_label("Or paste").fill(pasted)
    page.get_by_role("button", name="Sign in").click()


@pytest.mark.parametrize("good", [" {token} ", "{url}/#token={token}"])
def test_signing_in_checks_the_token_at_once_and_keeps_the_text(page, live_server, good):
    page.wait_for_load_state("networkidle")
    page.evaluate("sessionStorage.clear()")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Open the link", **PATIENT)
    page.get_by_label("Article text").fill(LOADED)
    page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_role("status")).to_contain_text("needs the server’s token", **PATIENT)
    sign_in(page, "0" * 64)
    expect(page.get_by_role("alert")).to_contain_text("That token is wrong", **PATIENT)
    sign_in(page, good.format(token=live_server.token, url=live_server.url))
    expect(page.get_by_role("alert")).to_have_count(0, **PATIENT)
    expect(page.get_by_role("status")).to_have_text("")
    expect(page.get_by_label("Article text")).to_have_value(LOADED)


def come_back(page):
    """A headless browser's tabs all keep the focus."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def test_tabs_share_the_token_and_notice_when_it_is_replaced(page, live_server, monkeypatch):
    second = page.context.new_page()
    second.goto(f"{live_server.url}/topics")
    second.get_by_text("Pack in use: default").wait_for()
    monkeypatch.setenv("PRISM_LOCAL_HOME", str(live_server.home))
    original = (live_server.home / "token.json").read_bytes()
    try:
        token = rotate_token()
        come_back(second)
        page.goto(f"{live_server.url}/compare#token={live_server.token}")
        for tab in (page, second):
            expect(tab.get_by_role("alert")).to_contain_text("has been replaced", **PATIENT)
        sign_in(page, token)
        expect(second.get_by_role("alert")).to_have_count(0, **PATIENT)
    finally:
        (live_server.home / "token.json").write_bytes(original)


@pytest.mark.parametrize(("path", "label"), [("/", "Article text"), ("/compare", "Article B")])
def test_back_keeps_pasted_text_which_no_disk_can_give_away(page, live_server, path, label):
    page.goto(live_server.url + path, wait_until="networkidle")
    stored = page.evaluate("JSON.stringify(sessionStorage).length")
    page.get_by_label(label).fill(f"😀 {LOADED}")
    page.wait_for_timeout(100)
    kept = page.evaluate("JSON.stringify(sessionStorage)")
    assert len(kept) > stored and "reckless" not in kept
    page.get_by_role("link", name="Topics").click()
    page.go_back()
    expect(page.get_by_label(label)).to_have_value(f"😀 {LOADED}", **PATIENT)
    live_server.request("DELETE", "/v1/library/everything")
    page.reload(wait_until="networkidle")
    expect(page.get_by_label(label)).to_have_value("")


def test_a_pasted_address_is_told_what_to_do(page):
    for pasted in (" https://news.example/a?b=c\n", "www.news.example", "news.example/a http://news.example/b"):
        page.get_by_label("Article text").fill(pasted)
        page.get_by_role("button", name="Analyse").click()
        expect(page.get_by_role("status")).to_contain_text("That is an address")
    assert analyse(page, f"https://news.example/a\n{LOADED}")["status"] == "ok"


def test_a_first_runs_progress_is_shown_until_the_models_are_ready(page):
    progress = {"step": "Downloading the models", "done": 475_000_000, "total": 1_900_000_000}
    page.route("**/v1/health?nonce=", lambda route: route.fulfill(json={"progress": progress}))
    page.reload()
    expect(page.locator("#loading")).to_contain_text("Downloading the models: 475 MB of 1.9 GB", **PATIENT)
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.25")
    progress |= {"step": "Preparing the models", "done": None, "total": None}
    expect(page.locator("#loading")).to_have_text("Preparing the models…", **PATIENT)
    page.unroute_all()
    expect(page.locator("#loading")).to_be_hidden(**PATIENT)


def test_a_stopped_server_is_named(page):
    page.wait_for_load_state("networkidle")
    page.context.set_offline(True)
    page.get_by_role("button", name="Try a sample").click()
    expect(page.get_by_role("status")).to_contain_text("not running")


def test_topics_can_be_browsed_and_searched(page):
    topics = Pack.load().topics
    page.get_by_role("link", name="Topics").click()
    page.get_by_text("Pack in use: default").wait_for()
    expect(page.locator(".topic")).to_have_count(len(topics))
    page.get_by_label("Search").fill("WAGE minimum")
    found = find_topics(topics, "minimum wages")
    expect(page.get_by_role("status")).to_have_text(f"{len(found)} of {len(topics)} topics")
    expect(page.locator("#topics")).to_contain_text(f"Left{found[0].left}Right{found[0].right}")
    page.get_by_label("Search").fill("(zzz")
    expect(page.get_by_role("status")).to_have_text("No topic holds those words.")


def test_the_pack_can_be_switched_and_another_tabs_switch_shows(page, live_server):
    topic = {"id": "a", "name": "Fares", "description": "What <b>riders</b> pay", "left": "Free.", "right": "Paid."}
    path = live_server.home / "packs/town.json"
    path.parent.mkdir(mode=0o700, exist_ok=True)
    path.write_text(json.dumps({"format": 1, "name": "town", "embedder": "any", "topics": [topic]}))
    try:
        page.get_by_role("link", name="Topics").click()
        page.get_by_label("Switch to").select_option("town")
        expect(page.locator(".topic")).to_contain_text([topic["description"]], **PATIENT)
        assert live_server.request("POST", "/v1/analyze", {"text": LOADED})[1]["models"]["pack"].startswith("town-")
    finally:
        live_server.request("PUT", "/v1/topics/choice", {"name": "default"})
        path.unlink()
    come_back(page)
    expect(page.get_by_label("Switch to")).to_have_value("default", **PATIENT)
