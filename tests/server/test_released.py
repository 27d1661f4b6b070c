"""What 0.2.0 stored opens whole.

That release wrote all of `released/` but `feed.xml` and `batch/in.jsonl`, from invented texts. Never write it again.
`library.jsonl` and `corrections.jsonl` are its own exports of `home/`, and the feed's second entry was deleted.
"""

import json
import pickle
import shutil
import sqlite3
import threading
from contextlib import closing
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from click.testing import CliRunner

from prism_local.cli import main
from prism_local.library.index import VectorIndex
from prism_local.library.reading import reading_chart
from prism_local.library.store import Library
from prism_local.userdata.chosen_pack import chosen_pack
from prism_local.userdata.settings import last_port
from prism_models.pack import Pack

RELEASED = Path(__file__).with_name("released")
TOWN = "town-c4e457010dfe"


@pytest.fixture(autouse=True)
def released(home, caplog):
    shutil.copytree(RELEASED / "home", home)
    yield
    assert not [record for record in caplog.get_records("call") if "damaged" in record.getMessage()]


def run(*arguments, code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def rows(lines):
    return [json.loads(line) for line in lines.splitlines()]


def test_the_token_and_the_settings():
    assert (run("token").strip(), last_port()) == ("0" * 64, 8123)
    assert "history is on" in run("library", "history")


def test_the_chosen_pack_its_notes_and_its_last_good_state(home):
    assert Pack.load(chosen_pack()).version == TOWN
    assert json.loads(run("topics", "export")) == json.loads((RELEASED / "home/packs/town.json").read_bytes())
    (home / "packs/town.json").unlink()
    assert Pack.load(chosen_pack()).version == TOWN


def test_the_corrections():
    [then], [now] = rows((RELEASED / "corrections.jsonl").read_text()), rows(run("corrections", "export"))
    assert list(now.items()) == [*then.items(), ("model_voice", None), ("headline", False)]


def test_the_articles_the_history_and_the_domains():
    with Library.open() as library:
        for then, now in zip(rows((RELEASED / "library.jsonl").read_text()), library, strict=True):
            assert now.exported().items() >= then.items()
        assert [article.title for article in library.search("rent", "history")] == ["Dock Street rents"]
    assert run("library", "domains") == "gazette.example: left\n"


def test_its_export_restores_the_articles():
    run("library", "delete", "--all", "--yes")
    run("library", "add", RELEASED / "library.jsonl")
    for then, now in zip(rows((RELEASED / "library.jsonl").read_text()), rows(run("library", "export")), strict=True):
        assert now.items() >= (then | {"id": now["id"]}).items()


def test_the_vectors_the_index_and_the_stances(analyzer):
    with Library.open() as library:
        assert [VectorIndex().search(library, vector, 1)[0][0] for _, vector in library.vectors()] == [1, 2, 3, 4]
        chart = reading_chart(library, analyzer.with_pack(Pack.load(chosen_pack())))
    assert (chart["articles"], chart["pending"]) == (2, 0)


def test_its_articles_gain_stories_which_later_ones_join(tmp_path):
    stories = json.loads(run("library", "stories", "--json"))["stories"]
    assert sorted(article["id"] for story in stories for article in story["articles"]) == [1, 2, 3, 4]
    (tmp_path / "pier.txt").write_text("Pier closes\n\nThe north ferry pier shuts for nine months to get new piles.")
    run("library", "add", tmp_path / "pier.txt")
    latest = json.loads(run("library", "stories", "--json"))["stories"][0]
    assert latest["title"] == "Pier closes" and len(latest["articles"]) == 2


def test_a_feed_keeps_what_was_taken_and_what_was_deleted(home):
    assert "https://courier.example/feed.xml (center, synced 2" in run("library", "feeds")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=RELEASED)) as server:
        with closing(sqlite3.connect(home / "library/library.db")) as db, db:
            for change in ("feeds SET url", "entries SET feed"):
                db.execute(f"UPDATE {change} = ?", [f"http://127.0.0.1:{server.server_port}/feed.xml"])
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            assert "Added 0 articles; 2 already there" in run("library", "sync")
        finally:
            server.shutdown()


def test_a_half_finished_batch_from_other_models_is_refused_and_left_intact(tmp_path, analyzer, monkeypatch):
    folder = shutil.copytree(RELEASED / "batch", tmp_path / "batch")
    retrained = analyzer.with_pack(Pack.load(chosen_pack()))
    retrained.versions["hierbias"] = "retrained"
    monkeypatch.setattr("prism_local.batch.run.Analyzer", lambda *arguments: retrained)
    said = run("batch", folder / "in.jsonl", "-o", folder / "out.jsonl", code=1)
    assert "another model" in said and "left as it is" in said
    now, then = ({path.name: path.read_bytes() for path in each.iterdir()} for each in (folder, RELEASED / "batch"))
    assert now == then


def test_a_pickled_vectorizer_keeps_its_topics():
    vectorizer = pickle.loads((RELEASED / "vectorizer.pickle").read_bytes())
    assert (vectorizer.pack_.version, list(vectorizer.get_feature_names_out())) == (TOWN, ["Bus fares", "Rent limits"])
