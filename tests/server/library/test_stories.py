"""Articles are grouped into stories as they arrive."""

import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_local.library import placing
from prism_local.library.domains import store_domains
from prism_local.library.likeness import Neighbour, Neighbourhood, Traits, day_of, names_in
from prism_local.library.stories import REPORTED_ARTICLES, report_path
from prism_local.library.wording import wording_cosines, words_in
from prism_local.stories.entries import MAX_ARTICLES
from prism_local.stories.grouping import strays
from support.accounts import ACCOUNTS

HOSTS = [f"{letter}.example" for letter in "abcde"]


@pytest.fixture
def stories(run):
    """Each story's articles, by its id."""

    def stories(*options):
        listed = json.loads(run("stories", "--json", *options).stdout)["stories"]
        return {story["id"]: [article["id"] for article in story["articles"]] for story in listed}

    return stories


def test_articles_join_their_story_and_move_no_other(cover, add, stories):
    flood, strike = cover("flood", HOSTS[:2]), cover("strike", HOSTS[:2])
    alone = add("Simmer the lentils for an hour.").id
    assert stories() == {1: flood, 2: strike, 3: [alone]}
    flood += cover("flood", HOSTS[2:], first=2)
    assert stories("--at-least", 2) == {1: flood, 2: strike}


def test_adding_and_saving_place_an_article_at_once(run, call, library):
    run("add", "-", input=ACCOUNTS["flood"][0][1])
    assert library.db.table("placements").count == 1
    call("POST", "articles", {"text": ACCOUNTS["flood"][1][1]})
    assert library.db.execute("SELECT story FROM placements").fetchall() == [(1,), (1,)]


def test_dates_tell_two_events_of_one_kind_apart_even_when_they_come_later(cover, stories):
    then, now = cover("flood", HOSTS[:2], date="March 1, 2019"), cover("flood", HOSTS[2:4], first=2)
    assert stories() == {1: then + now}
    cover("flood", HOSTS[2:4], first=2, date="2025-03-01T10:00:00Z")
    assert list(stories().items()) == [(2, now), (1, then)]


def test_names_tell_two_events_of_one_day_apart():
    own = Traits({"harlow": 2, "tolland": 2}, 1)
    neighbours = [Neighbour(1, 1, 0.67, Traits({"alder": 2, "brook": 2}, 1)), Neighbour(2, 2, 0.62, own)]
    assert (Neighbourhood(own, neighbours).story(), Neighbourhood(own, neighbours[:1]).story()) == (2, None)


def test_words_tell_two_events_with_the_same_names_apart():
    flood, again, vote = (
        Traits.of(None, text, 1)
        for text in (
            "In Harlow the river burst its levee and flooded forty homes.",
            "Forty homes in Harlow were flooded when the levee burst.",
            "In Harlow the council voted to close its oldest library.",
        )
    )
    neighbours = [Neighbour(1, 1, 0.55, vote), Neighbour(2, 2, 0.5, again)]
    assert (Neighbourhood(flood, neighbours).story(), Neighbourhood(flood, neighbours[:1]).story()) == (2, None)


@given(st.lists(st.text(max_size=40), min_size=1, max_size=5))
def test_a_wording_cosine_lies_between_none_and_that_of_a_copy(texts):
    own, *others = (words_in(None, text) for text in texts)
    copy, *cosines = wording_cosines(own, [own, *others])
    assert copy == pytest.approx(1 if own else 0, abs=1e-6)
    assert all(0 <= cosine <= copy + 1e-9 for cosine in cosines)


def test_a_crowded_subject_needs_a_closer_match():
    own = Traits({}, 1)
    match, crowd = Neighbour(1, 1, 0.75, own), [Neighbour(id, id, 0.68, own) for id in range(2, 12)]
    assert (Neighbourhood(own, [match]).story(), Neighbourhood(own, [match, *crowd]).story()) == (1, None)


def test_outlets_are_counted_once_and_one_side_alone_is_shown(cover, run, call, library, stories):
    cover("flood", ["foxnews.com", "www.foxnews.com", "breitbart.com", "a.example"], date="2025-03-02")
    cover("strike", ["msnbc.com", "reuters.com"], date="2025-03-01")
    flood, strike = call("GET", "stories")["stories"]
    assert (flood["outlets"], flood["one_sided"]) == ({"left": 0, "center": 0, "right": 2, "unrated": 1}, "right")
    assert (strike["one_sided"], strike["title"]) == (None, ACCOUNTS["strike"][1][0])
    assert (flood["first_date"], flood["report"]) == ("2025-03-02", "/compare?story=1")
    assert call("GET", "articles/5/story")["story"] == strike
    assert call("GET", "stories?one_sided=1") == {"stories": [flood], "more": False, "pending": 0}
    assert [call("GET", f"stories?limit=1&offset={offset}")["more"] for offset in (0, 1)] == [True, False]
    assert "Only the right covered this." in " ".join(run("stories").output.split())
    store_domains(library, {"a.example": -1})
    assert stories("--one-sided") == {}


def test_a_deleted_article_leaves_its_story_and_no_name(cover, run, call, library, stories, traces):
    flood, strike = cover("flood", HOSTS[:2]), cover("strike", HOSTS[:2])
    assert len(stories()) == 2 and traces(b'"tolland"')
    run("delete", flood[0])
    assert stories() == {1: flood[1:], 2: strike}
    run("delete", flood[1])
    assert not traces(b"tolland") and library.db.table("stories").count == 1
    call("DELETE", "everything")
    assert not traces(b"alder") and library.db.table("stories").count == 0
    again = cover("flood", HOSTS[:2])
    assert stories() == {3: again}


def test_a_restored_export_has_the_same_stories(cover, run, call, tmp_path):
    def titles():
        return [[article["title"] for article in story["articles"]] for story in call("GET", "stories")["stories"]]

    cover("flood", HOSTS[:3])
    cover("strike", HOSTS[:2])
    before = titles()
    run("export", "-o", tmp_path / "out.jsonl")
    run("delete", "--all", "--yes")
    run("add", tmp_path / "out.jsonl")
    assert titles() == before and len(before) == 2


def test_a_request_places_only_so_many(cover, call, monkeypatch):
    monkeypatch.setattr(placing, "BATCH_ARTICLES", 2)
    monkeypatch.setattr(placing, "REQUEST_ARTICLES", 2)
    flood = cover("flood", HOSTS)
    assert call("GET", f"articles/{flood[-1]}/story") == {"story": None, "pending": 3}
    assert [call("GET", "stories")["pending"] for _ in range(2)] == [1, 0]


def test_no_library_has_no_stories_and_none_is_made(run, call, home):
    assert "No story" in run("stories").output and call("GET", "stories")["stories"] == []
    call("GET", "articles/1/story", status=404)
    call("GET", "stories?one_sided=yes", status=400)
    assert not (home / "library").exists()


def test_a_long_story_is_reported_by_its_latest_articles():
    assert REPORTED_ARTICLES == MAX_ARTICLES
    assert report_path(range(1, 202), 7) == f"/compare?articles={','.join(map(str, range(2, 202)))}"


def test_strays_are_those_outside_the_main_story(analyzer):
    titles, texts = zip(ACCOUNTS["strike"][0], *ACCOUNTS["flood"][:3], strict=True)
    assert strays(analyzer.embedder, titles, texts) == [0]
    assert strays(analyzer.embedder, titles[:2], texts[:2]) == [1]
    assert strays(analyzer.embedder, titles[1:], texts[1:]) == []


@pytest.mark.parametrize(
    ("written", "url", "day"),
    [
        *((each, None, date(2025, 8, 25)) for each in ("2025-08-25 23:00+02:00", "25/08/2025", "Aug. 25, 2025")),
        ("Mon, 25 Aug 2025 10:00:00 EDT", "https://a.example/2020/01/01/x", date(2025, 8, 25)),
        ("unknown", "https://a.example/2025/aug/25/x", date(2025, 8, 25)),
        *((each, "https://a.example/2025/08/123", None) for each in ("2025", "August 2025", "10:30", "9" * 99, None)),
    ],
)
def test_days_are_read_as_sources_write_them(written, url, day):
    assert day_of(written, url) == (day and day.toordinal())


@given(st.text() | st.text("0123456789 /-:.+TZe"))
def test_any_date_gives_a_day_or_none(written):
    assert (day := day_of(written, written)) is None or date.fromordinal(day)


def test_names_are_the_words_capitalised_within_a_sentence():
    text = 'Rain fell on Harlow Bay. Crews left the bay for Wend. "Nobody stayed," they said.'
    assert names_in("Harlow Is Flooded", text) == {"harlow": 2, "wend": 1}
