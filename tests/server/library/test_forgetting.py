"""One command and one button delete everything that the user has read."""

import sqlite3
from contextlib import closing

import pytest

from prism_local.library.index import build_graph
from prism_local.userdata.corrections import Correction, save_correction
from prism_local.userdata.packs import mining_work, shelve
from prism_models.pack import DEFAULT_PACK
from prism_models.runtime.memo import Memo
from prism_models.runtime.store import pack_vectors_file

TEXT = "The council of Zyxwater has banned wheelbarrows."


@pytest.fixture(autouse=True)
def cache(analyzer, home, monkeypatch):
    monkeypatch.setenv("PRISM_LOCAL_CACHE", str(home / "cache"))
    pack_vectors_file("mined").parent.mkdir(parents=True)


@pytest.mark.parametrize("way", ["command", "button"])
def test_nothing_is_left(way, add, library, run, call, traces, tmp_path):
    add(TEXT * 200, "history", title="Zyxwater", url="https://zyxwater.example/")
    call("POST", "reading")
    build_graph(library)
    vector = next(library.vectors())[1].tobytes()
    library.db.execute("INSERT INTO feeds (url) VALUES ('https://zyxwater.example/feed')")
    mark = {"model_type": "framing", "model_bias": 0.9, "model_version": "v"}
    save_correction(Correction(text=TEXT, label="none", created="2025-01-01", **mark))
    work = mining_work(tmp_path / "elsewhere.json", from_library=True)
    work.mkdir(parents=True)
    (work / "answers.jsonl").write_text(TEXT)
    pack_vectors_file("mined").write_bytes(vector)
    pack = shelve(DEFAULT_PACK, "mine", False)
    assert len(traces(b"yxwat")) == 3 and len(traces(vector[:64])) == 3

    if way == "command":
        output = run("delete", "--all", input="y\n").output
        assert "1 article and 1 correction" in output and str(pack) in output
    else:
        assert call("DELETE", "everything") == {"deleted": 1, "corrections": 1}
    assert not traces(b"yxwat") and not traces(vector[:64])
    assert not work.exists() and pack.exists()


def test_the_button_empties_the_servers_memory(call):
    computed = []
    memo = Memo(lambda keys: computed.extend(keys) or keys, 5)
    memo([TEXT])
    call("DELETE", "everything")
    memo([TEXT])
    assert computed == [TEXT, TEXT]


def test_a_write_ahead_log_that_another_program_holds_open_is_emptied(add, library, run, traces):
    with closing(sqlite3.connect(library.folder / "library.db")) as browser:
        browser.executescript("PRAGMA journal_mode = WAL; SELECT * FROM state")
        add(TEXT)
        assert traces(b"yxwat") == ["library.db-wal"]
        run("delete", "--all", "--yes")
        assert not traces(b"yxwat")


def test_a_damaged_library_goes_too(library, run, traces):
    (library.folder / "library.db").write_text(TEXT * 100)
    run("delete", "--all", "--yes")
    assert not traces(b"yxwat")
