"""Which of a feed's entries are new."""

from itertools import count

import pytest

from prism_local.inputs.feeds import read_entries
from prism_local.inputs.fetching import Download
from support.sites import page

MONDAY, TUESDAY = "Mon, 04 May 2020 10:00:00 GMT", "Tue, 05 May 2020 10:00:00 GMT"
TAGS = {"id": "guid", "link": "link", "title": "title", "text": "description", "time": "pubDate"}
PIER = {"id": "7", "link": "/pier", "title": "Pier closes", "text": "The pier will close.", "time": MONDAY}
SCHOOL = {"id": "8", "link": "/school", "title": "Later classes", "text": "Classes start at nine.", "time": TUESDAY}


def markup(*entries, extra=""):
    items = (
        "".join(f"<{TAGS[name]}>{value}</{TAGS[name]}>" for name, value in each.items() if value) for each in entries
    )
    channel = "".join(f"<item>{item}{extra}</item>" for item in items)
    return f'<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"><channel>{channel}</channel></rss>'


@pytest.fixture
def take(run, site, exported):
    """Publishes these entries, and gives the texts that the library then has."""
    calls = count()

    def take(*entries):
        site.pages["/feed"] = 200, {}, markup(*entries)
        run("sync") if next(calls) else run("add", f"{site.url}/feed")
        return [article["text"] for article in exported()]

    return take


@pytest.mark.parametrize("together", [True, False], ids=["in one sync", "one after the other"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {"id": "7"}),
        ({}, {"id": "7", "time": MONDAY}),
        ({}, {"id": "7", "link": "/pier"}),
        ({"id": None}, {"id": None, "link": "/pier"}),
        ({"id": None, "link": "/live#1"}, {"id": None, "link": "/live#2", "title": PIER["title"]}),
        ({"link": None}, {"id": "7", "link": None}),
    ],
    ids=["one id", "one id and time", "one id and link", "one link", "fragments and one title", "one id, no links"],
)
def test_distinct_entries_are_all_taken(take, first, second, together):
    entries = [PIER | first, SCHOOL | second]
    if not together:
        take(entries.pop(0))
    assert take(*entries) == take(*entries) == [PIER["text"], SCHOOL["text"]]


@pytest.mark.parametrize(
    ("first", "change"),
    [
        ({}, {"link": "/news/pier"}),
        ({"time": None}, {"link": "/pier-to-shut", "title": "Pier to shut"}),
        ({}, {"link": "/news/pier", "text": "The pier will close in May."}),
        ({}, {"title": "Pier to shut", "text": "It shuts in May.", "time": "Wed, 06 May 2020 10:00:00 GMT"}),
        ({}, {"id": "7-revised"}),
        ({"id": None}, {"title": "Pier to shut"}),
    ],
    ids=["link", "link and title", "link and text", "all but id and link", "id", "title with no id"],
)
def test_an_entry_that_was_deleted_stays_so_when_it_changes(take, run, first, change):
    take(PIER | first, SCHOOL)
    run("delete", 1)
    assert take(PIER | first | change, SCHOOL) == take(PIER | first, SCHOOL) == [SCHOOL["text"]]


def test_entries_on_one_page_keep_their_own_texts(take, site):
    site.pages["/live"] = page("day's news")
    assert take(PIER | {"link": "/live#1"}, SCHOOL | {"link": "/live#2"}) == [PIER["text"], SCHOOL["text"]]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_what_the_first_schema_dropped_is_taken_unless_it_may_have_been_deleted(take, run, site, library, is_deleted):
    dropped, later = SCHOOL | {"id": "7", "link": "/pier"}, PIER | {"title": "New", "text": "Later.", "time": None}
    take(PIER)
    [entry] = read(markup(PIER), site.url)
    library.db.execute("UPDATE entries SET digest = ?, marks = NULL", [entry.address_digest])
    if is_deleted:
        run("delete", 1)
    expected = [] if is_deleted else [PIER["text"], SCHOOL["text"]]
    assert take(PIER, dropped) == expected
    assert take(later, PIER, dropped) == [*expected, "Later."]


def read(feed, url="https://news.example/"):
    return read_entries(Download(feed.encode(), 200, {}, url, ""))


@pytest.mark.parametrize(
    ("own", "media", "text"),
    [
        (None, "<media:group><media:description>One.\n\n1 &lt; 2</media:description></media:group>", "One.\n\n1 < 2"),
        (None, '<media:description type="html"><![CDATA[<p>One.</p>]]></media:description>', "One."),
        ("Own.", "<media:content><media:description>A long caption.</media:description></media:content>", "Own."),
    ],
)
def test_a_media_description_is_the_text_only_if_there_is_no_other(own, media, text):
    assert read(markup(PIER | {"text": own}, extra=media))[0].text == text


@pytest.mark.parametrize("zero", ["0001-01-01T00:00:00Z", "0000-00-00 00:00:00", "Wed, 31 Dec 1969 19:00:00 -0500"])
def test_a_zero_date_is_none(zero):
    assert read(markup(PIER | {"time": zero}))[0].date is None
    assert read(markup(PIER | {"time": zero}, extra="<updated>2020-05-06</updated>"))[0].date == "2020-05-06"
