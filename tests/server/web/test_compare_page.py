"""The page at `/compare`, in Chromium, and its route."""

import json
import re
from itertools import cycle

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from support.stories import FARES, GERMAN, LOADED, RECIPE

ANALYSIS_TIMEOUT_MS = 120_000


@pytest.fixture
def page(browser, live_server):
    page = browser.new_context().new_page()
    page.set_default_timeout(ANALYSIS_TIMEOUT_MS)
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: "Content Security" in message.text and problems.append(message.text))
    page.on("request", lambda sent: sent.url.startswith((live_server.url, "file:")) or problems.append(sent.url))
    page.goto(f"{live_server.url}/compare#token={live_server.token}")
    yield page
    page.context.close()
    assert not problems


@pytest.fixture
def stored(live_server):
    """The ids of one story's articles in the library."""
    live_server.request("DELETE", "/v1/library/everything")
    yield [live_server.request("POST", "/v1/library/articles", one)[1]["id"] for one in FARES[::2]]
    live_server.request("DELETE", "/v1/library/everything")


def compare(page, first, second):
    page.get_by_label("Article A").fill(first)
    page.get_by_label("Article B").fill(second)
    page.get_by_role("button", name="Compare").click()


def test_two_texts_stand_side_by_side_and_the_saved_file_is_the_same_report(page, tmp_path):
    guns = "Congress must pass stricter gun laws. Background checks on every gun sale save lives."
    page.get_by_label("Outlet of A").fill("Fox News")
    page.get_by_label("Outlet of B").fill("<i>The Cook</i>")
    compare(page, f"Guns and the law\n\n{guns} {LOADED}", f"{RECIPE} Add two <b>eggs</b>.")
    page.locator(".handout").wait_for()
    first, second = page.locator(".texts > div").all()
    expect(first.locator("mark", has_text="reckless")).to_have_count(1)
    expect(first).to_contain_text(re.compile(r"Fox News · .*right \("))
    expect(first.get_by_text("Guns and the law")).to_have_count(1)
    expect(second).to_contain_text("<i>The Cook</i> · unrated")
    expect(second).to_contain_text("two <b>eggs</b>")
    expect(page.locator(".warning")).to_contain_text("different stories")
    expect(page.locator(".sides td.side")).to_have_text([re.compile("Leans left"), "No side"])

    assert page.locator(".sides rect").first.bounding_box()["width"] > 0
    shown = BeautifulSoup(page.locator(".handout").inner_html(), "html.parser")
    for format in ("JSON", "CSV", "HTML"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Save as {format}").click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
    assert len(json.loads((tmp_path / "story.json").read_bytes())["articles"]) == 2
    assert (tmp_path / "story.csv").read_bytes().startswith("\ufeffnumber,id,".encode())
    page.goto((tmp_path / "story.html").as_uri())
    assert BeautifulSoup(page.locator(".handout").inner_html(), "html.parser") == shown
    expect(page.locator(".texts")).to_have_css("display", "grid")


def test_no_report_outlives_a_change_to_the_form(page):
    for field in ("Outlet of B", "Article A"):
        compare(page, FARES[0]["text"], FARES[4]["text"])
        page.locator(".handout").wait_for()
        page.get_by_label(field).fill("Another")
        expect(page.locator("#result")).to_be_hidden()


def five_hundred_words(sample):
    """The sample's sentences again and again, in the short paragraphs of the news, which take the most room."""
    headline, body = sample.split("\n\n", 1)
    paragraphs = []
    for sentence in cycle(re.split(r"(?<=[a-z]{3}\.)\s+", body.strip())):
        if len(" ".join(paragraphs).split()) >= 500:
            return "\n\n".join([headline, *paragraphs])
        paragraphs.append(sentence)


def test_two_articles_of_500_words_print_on_two_pages_in_black_and_white(page, live_server):
    samples = [page.request.get(f"{live_server.url}/static/{name}.txt").text() for name in ("sample", "sample-other")]
    compare(page, *map(five_hundred_words, samples))
    page.locator(".handout").wait_for()
    assert page.locator(".choices li b").count() and page.locator(".sides td.side").count()
    page.emulate_media(media="print", color_scheme="dark")
    for paper in ("Letter", "A4"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 2
    for hidden in ("#form", "#saving", "nav"):
        expect(page.locator(hidden)).to_be_hidden()
    expect(page.locator("body")).to_have_css("color", "rgb(0, 0, 0)")
    first, second = page.locator(".texts > div").all()
    assert first.bounding_box()["y"] == second.bounding_box()["y"]
    lines = page.locator(".key mark").evaluate_all("marks => marks.map((m) => getComputedStyle(m).textDecorationStyle)")
    assert len(set(lines)) == 4


def test_comparing_names_the_article_at_fault(page):
    for second, message in [
        ("", "Paste article B"),
        ("https://news.example/a", "Article B: That is an address"),
        (GERMAN, "Article B: This text is not in English"),
    ]:
        compare(page, LOADED, second)
        page.get_by_role("status").get_by_text(message).wait_for()
        expect(page.locator("#result")).to_be_hidden()


def test_library_articles_are_chosen_from_a_menu_or_named_by_a_link(stored, page, live_server):
    page.get_by_label("A from the library").select_option(str(stored[0]))
    page.get_by_label("Article B").fill(FARES[4]["text"])
    page.get_by_role("button", name="Compare").click()
    page.locator(".texts h2", has_text=FARES[0]["title"]).wait_for()

    page.goto(f"{live_server.url}/compare?articles={','.join(map(str, stored))}")
    page.locator(".headlines").wait_for()
    expect(page.locator(".headlines li")).to_have_count(3)
    expect(page.get_by_label("Article A")).to_be_hidden()
    for link, message in [
        (f"articles={stored[0]},0", "no article 0"),
        ("story=0", "no story 0"),
        ("story=x", "damaged"),
    ]:
        page.goto(f"{live_server.url}/compare?{link}")
        page.get_by_role("status").get_by_text(message).wait_for()


def test_a_story_of_the_library_is_compared_whole(stored, live_server):
    (story,) = live_server.request("GET", "/v1/library/stories")[1]["stories"]
    report = live_server.request("POST", "/v1/compare", {"story": story["id"]})[1]["report"]
    assert [article["id"] for article in report["articles"]] == [f"Library article {id}" for id in stored]


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ({}, 400, "either `articles` or a `story`"),
        ({"articles": [{"text": LOADED}]}, 400, "two articles or more"),
        ({"articles": [{"text": LOADED}] * 201}, 413, "more than 200"),
        ({"articles": [{"text": LOADED}, {"text": " "}]}, 400, "Article 2: The text is empty"),
        ({"articles": [{"text": LOADED, "lean": 3}] * 2}, 400, "from -1 to 1"),
        ({"articles": [{"id": 10**30}] * 2}, 404, "no article"),
    ],
)
def test_a_bad_request_is_told_its_fault(live_server, body, status, message):
    code, reply = live_server.request("POST", "/v1/compare", body)
    assert code == status and message in reply["error"]["message"]
