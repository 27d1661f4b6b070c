"""An export restores the library."""

import json

import pytest

from prism_local.library.domains import store_domains
from support.sites import rss


@pytest.fixture
def restored(run, tmp_path):
    """Exports, deletes everything, and adds the export."""

    def restored():
        out = tmp_path / "out.jsonl"
        run("export", "-o", out)
        assert out.stat().st_mode & 0o777 == 0o600
        assert "exists" in run("export", "-o", out, code=1).output
        run("delete", "--all", input="n\n", code=1)
        run("delete", "--all", input="y\n")
        run("add", out)
        return out

    return restored


def test_articles_come_back_as_they_were(add, library, run, restored):
    add("Two\n\nlines 😀", title="=1+1", date="2024-05-01", lean=0.3, outlet="The Post", quotations=((0, 3),))
    add("<p>Saved as text.</p>", "saved", url="https://a.example/1")
    add("Read.", "history", lean=1)
    store_domains(library, {"a.example": -0.5})
    library.db.execute("UPDATE articles SET added_at = '2020-01-01', read_at = replace(read_at, 'T', ' ')")
    before = [vars(article) | {"id": 0} for article in library]
    out = restored()
    assert "3 already there" in run("add", out).stdout
    assert [vars(article) | {"id": 0} for article in library] == before
    store_domains(library, {"a.example": 1})
    assert [article.lean for article in library] == [0.3, 1, 1]


@pytest.mark.parametrize("deleted", [[1], [1, 2]], ids=["one left", "none left"])
def test_a_feed_comes_back_with_what_was_taken_and_deleted(run, call, site, library, restored, deleted):
    entries = [("A", "", "One."), ("B", "", "Two.")]
    site.pages["/feed"] = rss(*entries)
    run("add", f"{site.url}/feed", "--lean", "left")
    run("delete", *deleted)
    feeds, sent = run("feeds").stdout, call("GET", "export")
    assert json.loads(restored().read_text())["library"] == sent["library"]
    assert run("feeds").stdout == feeds
    site.pages["/feed"] = rss(*entries, ("C", "", "Three."))
    run("add", f"{site.url}/feed", "--lean", "right")
    assert [(article.text, article.lean) for article in library] == [("Two.", 1), ("Three.", 1)][len(deleted) - 1 :]


def test_a_damaged_line_is_named_and_a_newer_export_refused(add, run, exported, tmp_path):
    add("One.")
    [line], out = exported(), tmp_path / "out.jsonl"
    lines = [line, line | {"source": "theft"}, line | {"text": "Two.", "quotations": [[3, 99]]}]
    out.write_text("\r\n".join([*map(json.dumps, lines), '{"id": 4, "te']), "utf-16")
    errors = run("add", out).stderr
    assert "line 2: `source`" in errors and "line 4" in errors
    assert [(article["text"], article["quotations"]) for article in exported()] == [("One.", []), ("Two.", [])]
    out.write_text(json.dumps(line | {"version": 99}))
    assert "newer prism-local" in run("add", out, code=1).stderr
