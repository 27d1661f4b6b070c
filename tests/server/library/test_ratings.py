"""A published rating is shown with the article, and never becomes the user's own."""

from prism_local.library.domains import store_domains

TEXT = "The council met on Tuesday and approved the budget."


def test_a_published_rating_is_shown_and_neither_stored_nor_exported(library, add, call, exported):
    id = add(TEXT, url="https://www.foxnews.com/a").id
    add(TEXT, "saved", url="https://www.foxnews.com/a", title="Again")
    add("The library opens on Sundays now.", url="https://example.org/b")
    unrated, rated = call("GET", "articles")["articles"]
    assert unrated["rating"] is None
    assert (rated["lean"], rated["rating"]["label"]) == (None, "right (Ground News, 2025)")
    assert call("GET", f"articles/{id}")["rating"] == rated["rating"]
    assert library.db.execute("SELECT count(lean) FROM articles").fetchall() == [(0,)]
    assert [(line["lean"], "rating" in line) for line in exported()] == [(None, False)] * 2


def test_the_users_table_wins_by_address_and_by_name(library, add):
    add(TEXT, url="https://www.foxnews.com/a")
    add("The library opens on Sundays now.", outlet="Fox News")
    store_domains(library, {"foxnews.com": 0.0})
    assert [article.listed()["rating"]["label"] for article in library] == ["center (your rating)"] * 2
