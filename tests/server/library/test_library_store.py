import random
import sqlite3
import stat

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_local.errors import InputError
from prism_local.inputs.articles import NewArticle
from prism_local.library import index
from prism_local.library.database import LibraryError, writing
from prism_local.library.index import VectorIndex, build_graph, wants_graph
from prism_local.library.leads import embed_leads
from prism_local.library.store import Library
from prism_models.runtime.embedder import unit

STORY = "The council voted on Monday to raise the minimum wage, after a year of protests by cleaners and cooks."
VECTORS = unit(np.random.default_rng(0).standard_normal((300, 16), np.float32))


def fill(library, vectors, text="Article {}".format):
    with writing(library.db):
        for vector in vectors:
            library.insert(NewArticle(text(library.count() + 1)), vector, "test", "import")


def test_adding_twice_adds_once(add, library):
    assert add(STORY) == (1, True)
    assert add(STORY.replace(" ", "\r\n"), title="Wages", url="https://news.example/wage", lean=-1) == (1, False)
    assert add(f"{STORY} Updated at noon.", url="http://www.news.example/wage/?utm_source=x#top") == (1, False)
    [article] = library
    assert (article.text, article.title, article.lean) == (STORY, "Wages", -1)


@pytest.mark.parametrize(
    ("first", "second", "is_updated"),
    [("saved", "saved", True), ("feed", "saved", True), ("history", "history", True), ("saved", "history", False)],
)
def test_saving_an_updated_article_keeps_the_new_text(add, library, analyzer, first, second, is_updated):
    old, new = ("Wages", STORY), ("Wages to rise", STORY.replace("cooks", "porters"))
    add(old[1], first, title=old[0], url="https://news.example/wage", lean=1, quotations=((0, 3),))
    assert add(new[1], second, title=new[0], url="https://news.example/wage") == (1, False)
    [article], [(_, vector)] = library, library.vectors()
    assert (article.title, article.text) == (new if is_updated else old)
    assert (article.lean, bool(article.quotations)) == (1, not is_updated)
    assert (library.count("porters"), library.count("cooks")) == (is_updated, not is_updated)
    assert vector @ embed_leads(analyzer.embedder, [(article.title, article.text)])[0] > 0.999
    assert not add(article.text).added


def test_an_article_that_gains_a_title_is_embedded_again(add, library, analyzer):
    add(STORY)
    searcher, [titled] = VectorIndex(), embed_leads(analyzer.embedder, [("Strike ends in Harlow Bay", STORY)])
    assert searcher.search(library, titled, 1)[0][1] < 0.99
    add(STORY, title="Strike ends in Harlow Bay")
    assert searcher.search(library, titled, 1)[0][1] > 0.999


def test_the_graph_needs_no_path_that_hnswlib_can_open(tmp_path):
    # hnswlib refuses this one on every system, as it does any that is not ASCII on Windows.
    with Library.open(create=True, folder=tmp_path / "Łódź \udcff") as library:
        fill(library, VECTORS)
        build_graph(library)
        library.db.execute("DELETE FROM vectors")
        assert VectorIndex().search(library, VECTORS[9], 1)[0][0] == 10


def test_different_articles_at_one_address_are_all_kept(add):
    assert add(STORY, url="https://news.example/").added
    assert add("A storm closed the harbour for two days.", url="https://news.example/").added


def test_search_takes_words_and_phrases(add, library):
    add(STORY, title="Pay rise")
    add("The wage of the minimum effort.", source="saved")
    found = {words: {a.id for a in library.search(words)} for words in ("WAGES minimum", "“minimum wage”", "pay", "OR")}
    assert list(found.values()) == [{1, 2}, {1}, {1}, set()]
    assert library.count("wage", "saved") == 1


def test_no_search_is_read_as_syntax(add, library):
    add(STORY)

    @given(st.lists(st.sampled_from([*"\"*():^-+{}' \0\ud800", "NEAR", "NOT", "text", "wage"])).map("".join))
    def check(words):
        assert len(library.search(words)) == library.count(words) <= 1

    check()


def test_deleted_text_is_in_no_file(library, traces):
    rng = random.Random(0)
    words = {id: "".join(rng.choices("bcfhjkmpqvwxz", k=20)) for id in range(1, 301)}
    fill(library, VECTORS, lambda id: f"{words[id]} " + "filler " * rng.choice([5, 100, 2000]))
    build_graph(library)
    assert sorted(traces(VECTORS[0].tobytes())) == ["index.hnsw", "library.db"]
    gone = range(1, 301, 3)
    library.delete(gone)
    for id in gone:  # The full-text index stores a word without the letters that it shares with the one before.
        assert traces(words[id][8:].encode()) == traces(VECTORS[id - 1].tobytes()) == []
    assert library.count(words[2]) == 1
    library.delete_all()
    assert traces(words[2][8:].encode()) == traces(b"iller") == []


def test_a_deletion_that_was_cut_short_is_finished(add, library, traces):
    add(STORY)
    library.db.executescript("DELETE FROM articles; UPDATE state SET wiped = 0;")
    assert traces(b"uncil")
    with Library.open():
        assert not traces(b"uncil")


def test_two_connections_delete_in_turn(add, library):
    add("One.")
    add("Two.")
    with Library.open() as first, Library.open() as second:
        assert first.delete([1]) == second.delete([2]) == 1


def test_one_unknown_id_deletes_nothing(add, library):
    add(STORY)
    with pytest.raises(InputError, match="no article"):
        library.delete([1, 10**30])
    assert library.count() == 1


def test_deleting_the_history_spares_what_was_saved_or_added(add, library):
    for text, sources in {"a": ["history"], "b": ["history", "saved"], "c": ["import", "history"]}.items():
        for source in sources:
            add(text, source)
    assert library.delete_history() == 1
    assert [(article.text, bool(article.read_at)) for article in library] == [("b", True), ("c", False)]


def test_deleting_the_history_forgets_where_an_added_article_was_read(add, library, traces):
    add(STORY)
    add(STORY, "history", url="https://mirror.example/?reader=zqxjkv")
    library.delete_history()
    assert library.count() == 1 and not traces(b"zqxjkv")


def test_mining_gets_labelled_articles_with_vectors_from_its_own_embedder(add, library, analyzer):
    fill(library, VECTORS[:1], lambda id: STORY)
    add(STORY, lean=0.5)
    add("This one has no lean.")
    [(article, vector)] = [pair for pair in library.embedded(analyzer.embedder) if pair[0].lean is not None]
    assert article.lean == 0.5
    assert vector @ embed_leads(analyzer.embedder, [(None, STORY)])[0] > 0.99


def test_only_the_owner_can_read_it(library, home):
    fill(library, VECTORS[:3])
    build_graph(library)
    assert {stat.S_IMODE(path.stat().st_mode) for path in [home, *home.rglob("*")]} == {0o700, 0o600}


def test_a_newer_or_damaged_file_is_refused_and_left_alone(library):
    path = library.folder / "library.db"
    with sqlite3.connect(path) as other:
        other.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('library', 'm999_future')")
    for content, message in ((path.read_bytes(), "newer prism-local"), (b"not a database" * 100, "damaged")):
        path.write_bytes(content)
        with pytest.raises(LibraryError, match=message), Library.open(create=True):
            pass
        assert path.read_bytes() == content


@pytest.mark.parametrize("graph", ["none", "partial", "extended", "damaged", "removed"])
def test_the_index_follows_the_database(library, graph):
    searcher, path = VectorIndex(), library.folder / index.GRAPH

    def nearest():
        return [id for id, _ in searcher.search(library, VECTORS[250], 5)]

    fill(library, VECTORS[:200])
    assert 251 not in nearest()
    if graph != "none":
        build_graph(library)
    fill(library, VECTORS[200:])
    if graph == "extended":
        build_graph(library)
    elif graph == "damaged":
        path.write_bytes(path.read_bytes()[::-1])
    elif graph == "removed":
        path.unlink()
    exact = (np.argsort(-VECTORS @ VECTORS[250]) + 1).tolist()
    assert nearest() == exact[:5]
    library.delete([251])
    assert nearest() == exact[1:6]


def test_an_import_builds_the_graph_once_the_library_is_large(run, library, monkeypatch):
    monkeypatch.setattr(index, "MAX_EXACT", 2)
    run("add", "-", input="One.")
    assert not (library.folder / index.GRAPH).exists()
    run("add", "-", input="Two.")
    assert (library.folder / index.GRAPH).exists()
    assert not wants_graph(library)
    assert "Indexed 2 articles" in run("reindex").output
