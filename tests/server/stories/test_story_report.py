"""The story report, from the real models."""

import csv
import io
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from prism_local.inputs.articles import NewArticle
from prism_local.stories.analysis import analyse
from prism_local.stories.comparing import compare
from prism_local.stories.entries import Gathered
from prism_local.stories.handout import as_file
from prism_local.stories.shares import pooled_share
from prism_local.stories.spreadsheet import as_csv
from prism_local.stories.tellings import without_headline
from prism_local.stories.voices import fullest_names
from support.stories import FARES, GERMAN, LOADED, RECIPE

ARTICLES = [NewArticle(**one | {"lean": -1.0 if one["lean"] == "left" else 1.0}) for one in FARES]


def report_on(analyzer, articles, domains=None):
    gathered = Gathered(domains or {})
    for number, article in enumerate(articles, 1):
        gathered.add(f"row {number}", article)
    return compare(analyse(analyzer, gathered, "balanced"))


def page_of(report):
    return BeautifulSoup(as_file(report), "lxml")


def counted(report):
    return {group.name: group.counted for group in report.groups}


@pytest.fixture(scope="module")
def report(analyzer):
    return report_on(analyzer, ARTICLES)


def test_each_sides_word_is_found_with_its_counts_and_an_example(report):
    words = {word.word: word for word in report.words}
    assert (words["undocumented"].group, words["illegal"].group) == ("Left", "Right")
    assert {name: (use.times, use.articles) for name, use in words["illegal"].uses.items()} == {
        "Left": (0, []),
        "Right": (9, [4, 5, 6]),
    }
    example = words["undocumented"].example
    assert "undocumented" in example.text == ARTICLES[example.article - 1].text[example.start : example.end]


def test_an_outlets_name_is_never_its_sides_word(analyzer):
    credit = " The Larkfield council spoke to Patriot Wire about the bus passes." * 3
    report = report_on(analyzer, [*ARTICLES[:3], *(replace(one, text=one.text + credit) for one in ARTICLES[3:])])
    assert report.words and not any("patriot" in word.word.lower() for word in report.words)


def test_a_source_is_one_groups_alone_only_if_no_other_names_it(report):
    voices = {voice.name: voice for voice in report.sources}
    assert voices["Tom Brandt"].only == "Right" and voices["Tom Brandt"].heard == {"Right": [4, 5, 6]}
    assert voices["Ann Okoro"].only is None


def test_a_source_has_one_name_unless_two_could_be_meant():
    names = [
        "Lee",
        "Ann Lee",
        "Ann B. Lee",
        "AP",
        "Associated Press",
        "Ray",
        "Tom Ray",
        "Sue Ray",
        "House",
        "White House",
    ]
    assert set(fullest_names(names).values()) == {"Ann B. Lee", *names[4:]}


def test_a_statement_is_withdrawn_when_the_other_group_has_it_in_other_words(analyzer, report):
    (statement,) = report.statements
    assert (statement.group, statement.missing_from) == ("Left", ["Right"])
    assert sorted(one.article for one in statement.sentences if "Halvorsen" in one.text) == [1, 2]
    told = replace(ARTICLES[5], text=f"{ARTICLES[5].text} A charity, Halvorsen, put up $750,000 for them.")
    assert report_on(analyzer, [*ARTICLES[:5], told]).statements == []


def test_all_are_judged_on_the_same_topics_and_few_texts_get_no_interval(report):
    assert report.topics
    assert {tuple(side.topic for side in one.sides) for one in report.articles} == {tuple(t.id for t in report.topics)}
    assert LOADED in [mark.text for mark in report.articles[4].marks]
    assert all(group.marked.interval is None for group in report.groups)
    assert "Too few texts" in page_of(report).select_one(".sides").text


def test_a_reprint_counts_once_and_for_no_side_if_both_printed_it(analyzer):
    again = [replace(ARTICLES[0], url="https://b.example/"), replace(ARTICLES[1], url="https://c.example/", lean=1.0)]
    report = report_on(analyzer, [*ARTICLES, *again, replace(ARTICLES[2], url="https://portal.example/", lean=None)])
    assert counted(report) == {"Left": [1, 3], "Right": [4, 5, 6], "portal.example": [], "Shared reprints": [2]}
    assert [one.reprint_of for one in report.articles[6:]] == [1, 2, 3]
    assert report.words is None and report.statements == []
    assert "reprint of 2" in page_of(report).select_one(".headlines").text


def test_two_printings_of_one_text_are_shown_and_said_to_be_one(analyzer):
    report = report_on(analyzer, [ARTICLES[0], replace(ARTICLES[0], url="https://b.example/", lean=1.0)])
    page = page_of(report)
    assert "printings of one text" in page.select_one(".warning").text and len(page.select(".texts .text")) == 2
    assert report.words is None and report.statements is None and not any(one.only for one in report.sources)


def test_the_users_lean_wins_and_an_unrated_outlet_is_its_own_group(analyzer):
    urls = ["https://www.foxnews.com/a", "https://www.foxnews.com/b", "https://nypost.com/c", "https://town.example/d"]
    articles = [replace(one, url=url, lean=None) for one, url in zip(ARTICLES, urls, strict=False)]
    articles[0].lean = -1.0
    report = report_on(analyzer, articles, {"nypost.com": 0.0})
    assert counted(report) == {"Left": [1], "Center": [3], "Right": [2], "town.example": [4]}
    assert [one.rated_by == "your rating" for one in report.articles] == [True, False, True, False]
    assert f"{report.articles[1].rated_by} for 1; 1 unrated" in page_of(report).header.text


def test_outlets_are_the_groups_where_leans_cannot_be(analyzer):
    assert list(counted(report_on(analyzer, ARTICLES[:3]))) == [f"paper{at}.example" for at in range(3)]
    unrated = report_on(analyzer, [replace(one, lean=None) for one in ARTICLES])
    assert len(unrated.groups) == 6 and unrated.words is None and unrated.statements is None
    assert len(page_of(unrated).select(".headlines li")) == 6


def test_what_is_not_of_the_story_is_named_and_counts_for_nothing(analyzer, report):
    mixed = report_on(analyzer, [*ARTICLES, NewArticle(RECIPE, "A plain cake"), NewArticle(GERMAN)])
    assert {one.id: one.reason.split()[-1] for one in mixed.left_out} == {"row 7": "story.", "row 8": "know."}
    assert replace(mixed, left_out=[]) == report
    assert "A plain cake" in page_of(mixed).select_one(".warning").text


def test_text_stays_text_in_the_file_and_in_the_spreadsheet(analyzer):
    odd = replace(ARTICLES[4], title=f"=1+1 <script>x</script> {ARTICLES[4].title}", url="javascript:alert(1)")
    report = report_on(analyzer, [ARTICLES[0], replace(odd, outlet='@"><img src=x>', text=f"😀 <i> {odd.text}")])
    page = page_of(report)
    assert not page.select("script, img, link, .text i") and [a["href"] for a in page("a")] == [ARTICLES[0].url]
    assert odd.title in page.text and LOADED in [mark.text for mark in page.select(".text mark")]
    row = list(csv.DictReader(io.StringIO(as_csv(report))))[1]
    assert (row["title"], row["outlet"]) == (f"'{odd.title}", "'@\"><img src=x>")


def test_a_headline_is_cut_from_the_text_and_its_quotations_move_with_it():
    article = without_headline(NewArticle("# A vote\n\nShe wrote: never.", "A vote", quotations=((21, 27),)))
    assert [article.text[start:end] for start, end in article.quotations] == ["never."]


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(1, 50)), min_size=5, max_size=20))
def test_an_interval_holds_its_share(texts):
    share = pooled_share([(count, count + rest) for count, rest in texts])
    assert 0 <= share.interval[0] <= share.count / share.of < share.interval[1] <= 1


def test_an_interval_is_wilsons_and_widens_when_one_text_has_all_the_marks():
    assert pooled_share([(2, 20)] * 5).interval == pytest.approx((0.055, 0.174), abs=0.001)
    assert pooled_share([(10, 20), *[(0, 20)] * 4]).interval[1] > 0.35
