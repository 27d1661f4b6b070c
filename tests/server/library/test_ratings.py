"""A published rating is shown with the article, and never becomes the user's own."""

from prism_local.inputs.tables import Columns
from prism_local.library.domains import store_domains
from prism_local.mining.corpus import read_corpus, read_library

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


def test_the_command_says_whose_each_rating_is(run, library):
    store_domains(library, {"cnn.com": 0.0})
    assert run("outlets", "CNN", "https://www.foxnews.com/a", "example.org").stdout.splitlines() == [
        "CNN: center (your rating)",
        "https://www.foxnews.com/a (Fox News): right (Ground News, 2025)",
        "example.org: unrated",
    ]
    assert "reason.com (Reason): right (AllSides, 2020)" in run("outlets").stdout


def test_mining_uses_published_ratings_only_when_asked(library, add, analyzer, tmp_path):
    rows = [("One.", "", "https://foxnews.com/a"), ("Two.", "left", "https://foxnews.com/b")]
    rows += [("Three.", "", "https://cnn.com/c"), ("Four.", "", "https://example.org/d")]
    (table := tmp_path / "corpus.csv").write_text("\n".join(map(",".join, [("text", "lean", "url"), *rows])))
    for text, lean, url in rows:
        add(text, url=url, lean=-1.0 if lean else None)
    for asked, leans in ((False, [-1]), (True, [1, -1, 0.5])):
        assert [document.lean for document in read_library(analyzer.embedder, asked)[0]] == leans
        assert [document.lean for document in read_corpus(table, Columns(), None, asked)] == leans
        store_domains(library, {"cnn.com": 0.5})
