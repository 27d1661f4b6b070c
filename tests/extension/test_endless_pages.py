"""Pages that load the next story under the last, and change their address as the reader scrolls."""

import pytest

from .base import published
from .test_living_pages import CLOSING, INSERT, LATER, LOADED, OPENING, page

FIRST, SECOND = "The new bridge", "The governor’s plan for schools"
SITTING = "The legislature sat on Monday to hear the plan for the state’s schools. Teachers filled the public gallery."
VOTE = "A vote on the plan is expected before the summer recess. The governor has said that she will sign it at once."
LAYOUTS = {
    "articles": "<article class='post-{n}'><h1>{headline}</h1>{text}</article>",
    "second-level": "<article><header><h2>{headline}</h2></header>{text}</article>",
    "blocks": "<div class='story'><h1>{headline}</h1><div class='text'>{text}</div></div>",
    "unwrapped": "<h1>{headline}</h1>{text}",
}
STYLE = f"<style>p {{ margin-bottom: 450px; max-width: 500px }}</style><meta property='og:title' content='{FIRST}'>"


def stories(layout="articles"):
    texts = {FIRST: (OPENING, LOADED, CLOSING), SECOND: (SITTING, LATER, VOTE)}
    return [
        LAYOUTS[layout].format(n=n, headline=headline, text="".join(f"<p>{each}</p>" for each in paragraphs))
        for n, (headline, paragraphs) in enumerate(texts.items())
    ]


def open_first(reader, layout="articles"):
    reader.open(published("/first", page(f"{STYLE}<main>{stories(layout)[0]}</main>")), "http://news.test/first")


def load_second(reader, layout="articles"):
    reader.evaluate(INSERT, ["main", "beforeend", stories(layout)[1]])


def scroll_to(reader, n, path, title=None, how="replaceState"):
    reader.evaluate(
        """([n, path, title, how]) => {
          document.querySelectorAll("h1, h2")[n].scrollIntoView();
          history[how]({}, "", path);
          if (title) document.title = title;
        }""",
        [n, path, title, how],
    )


def save(reader, server, opening):
    """Saves once the stance is of the story that opens so. Returns what the library was sent."""

    def is_judged():
        judged = [post["text"] for post in server.sent_to("/v1/analyze") if post.get("stance", True)]
        return judged[-1].startswith(opening)

    reader.wait_for(is_judged)
    reader.wait_for_outcome()
    assert "Saved" not in reader.text()
    reader.press(".library .action")
    reader.wait_for_text("Saved in your library")
    saved = server.sent_to("/v1/library/articles")[-1]
    path = saved.get("url", "").removeprefix("http://news.test")
    return saved["title"], path, LOADED in saved["text"], LATER in saved["text"]


@pytest.fixture
def chromium(browser, server):
    browser.configure(server.port, server.token)
    return browser


def test_the_marks_stay_and_each_story_is_saved_as_itself(either, server):
    server.call("PUT", "/v1/library/settings", {"history": True})
    open_first(either)
    either.analyze()
    load_second(either)
    scroll_to(either, 1, "/second", SECOND)
    assert save(either, server, SITTING) == (SECOND, "/second", False, True)
    assert either.sentence_marks == [LOADED, LATER]
    assert {post["title"] for post in server.sent_to("/v1/analyze") if LOADED in post.get("text", "")} == {FIRST}
    scroll_to(either, 0, "/first?seen=1", FIRST)
    assert save(either, server, OPENING) == (FIRST, "/first", True, False)
    assert either.sentence_marks == [LOADED, LATER]
    assert [each["title"] for each in server.sent_to("/v1/library/history")] == [FIRST]


@pytest.mark.parametrize(
    ("layout", "title", "how"),
    [
        ("second-level", f"{SECOND} | Courier", "replaceState"),
        ("blocks", None, "pushState"),
        ("unwrapped", SECOND, "replaceState"),
    ],
)
def test_other_kinds_of_endless_page(chromium, server, layout, title, how):
    open_first(chromium, layout)
    chromium.analyze()
    load_second(chromium, layout)
    scroll_to(chromium, 1, "/second", title, how)
    assert save(chromium, server, SITTING) == (SECOND, "/second", False, True)
    assert chromium.sentence_marks == [LOADED, LATER]


@pytest.mark.parametrize(("layout", "title", "address"), [("unwrapped", SECOND, "/second"), ("articles", None, "")])
def test_a_click_further_down_is_about_the_story_there(chromium, server, layout, title, address):
    open_first(chromium, layout)
    load_second(chromium, layout)
    scroll_to(chromium, 1, "/second", title)
    chromium.analyze()
    assert save(chromium, server, SITTING) == (SECOND, address, False, True)


def test_an_address_of_nothing_on_the_page_changes_nothing(chromium, server):
    open_first(chromium)
    chromium.analyze()
    scroll_to(chromium, 0, "/messages", "Your messages")
    chromium.evaluate(INSERT, ["body", "beforeend", "<div><p>Dear Sam, the biopsy was not what we hoped.</p></div>"])
    chromium.pause(1.5)
    assert save(chromium, server, OPENING) == (FIRST, "/first", True, False)
    assert chromium.sentence_marks == [LOADED] and "biopsy" not in str(server.posts)


def test_subheadings_and_teasers_do_not_divide_an_article(chromium, server):
    teaser = "<article><h1>Elsewhere</h1><p>The library will open on Sundays from May.</p></article>"
    sections = f"<section><h1>The cost</h1><p>{SITTING}</p><p>{LATER}</p></section>"
    body = f"<article><h1>A bridge at last</h1><p>{OPENING}</p><p>{LOADED}</p>{sections}</article>"
    chromium.open(page(f"<aside>{teaser}</aside>{body}"), "http://news.test/")
    chromium.evaluate("() => history.pushState({}, '', '/first')")
    chromium.analyze()
    assert save(chromium, server, OPENING) == ("A bridge at last", "/first", True, True)
