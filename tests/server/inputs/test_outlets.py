import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_local.inputs.outlets import Rating, describe, outlet_name, rate, shipped_rows

FOX = Rating("Fox News", 1.0, "Ground News", "2025-08")


@pytest.mark.parametrize(
    "url, name",
    [
        ("https://www.foxnews.com/politics/a?b=c", None),
        ("HTTP://Radio.FoxNews.com.:80/", "Someone else"),
        ("foxnews.com", None),
        (None, "www.foxnews.com"),
        (None, " FOX  news "),
        ("", "Fox News Digital"),
    ],
)
def test_an_outlet_is_known_by_its_address_domain_or_name(url, name):
    assert rate(url, name) == FOX


@pytest.mark.parametrize(
    "url, name",
    [
        ("https://notfoxnews.com/", None),
        ("https://foxnews.com.example.org/", None),
        ("https://example.org/foxnews.com", None),
        ("https://foxnews.com@example.org/", None),
        ("https://www.abc.net.au/news/1", "ABC News"),
        (None, "Fox Valley Times"),
        (None, "The"),
        (None, None),
    ],
)
def test_a_lookalike_is_unrated(url, name):
    assert rate(url, name) is None
    assert describe(None) == "unrated"


def test_an_outlet_has_one_name_and_one_rating_under_all_its_domains():
    assert rate("bbc.co.uk") == rate("bbc.com") == rate(name="BBC")
    assert outlet_name("https://nytimes.com/a") == outlet_name(name="New York Times") == "The New York Times"
    assert [outlet_name("https://www.example.org/a", name) for name in (None, "Echo")] == ["example.org", "Echo"]


def test_the_users_label_wins_then_their_table_and_each_says_whose_it_is():
    own = {"foxnews.com": 0.0, "bbc.com": -1.0, "go.com": 0.5, "example.org": 0.5}
    assert describe(rate("foxnews.com")) == "right (Ground News, 2025)"
    assert describe(rate("reason.com", own=own)) == "right (AllSides, 2020)"
    assert rate("foxnews.com", own=own) == rate(name="Fox News", own=own) == Rating("Fox News", 0.0, "you")
    assert describe(rate("foxnews.com", own=own, label=-0.5)) == "lean left (your rating)"
    assert [rate(url, own=own).side for url in ("bbc.co.uk", "abcnews.go.com")] == ["left", "right"]
    assert rate("https://a.example.org/", own=own) == Rating("a.example.org", 0.5, "you")


def test_every_row_has_its_credit_and_answers_to_its_own_names():
    for row in shipped_rows():
        assert all(row[column] for column in ("rating", "rater", "date", "source", "terms"))
        for name in filter(None, (row["domain"], row["name"], *row["also"].split("|"))):
            assert rate(name=name).outlet == row["name"]


@given(st.text(max_size=30), st.text(max_size=30))
def test_any_text_can_be_looked_up(url, name):
    assert rate(url, name, label=0.5).rater == "you"
