"""Syncing in the background, and dropping old articles. Neither happens until the user chooses it."""

import time

import pytest

from prism_local.library import background, feeds
from prism_local.library.background import Syncer
from prism_local.library.forgetting import forget_everything
from prism_local.library.subscriptions import subscribe
from support.servers import running_server
from support.sites import page, rss


@pytest.fixture
def followed(site, library):
    """A feed of two linked pages, never synced."""
    site.pages.update({"/feed": rss(("A", "/a", ""), ("B", "/b", "")), "/a": page("budget"), "/b": page("tariff")})
    subscribe(library, f"{site.url}/feed", None, None)
    return site


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def tend(syncer, analyzer):
    syncer.do_what_is_due(analyzer.embedder)
    until(lambda: not syncer.status()["running"])


def during_the_first_page(monkeypatch, action):
    extract = feeds.downloaded_article
    monkeypatch.setattr(feeds, "downloaded_article", lambda *given, **more: (action(), extract(*given, **more))[1])


def test_nothing_is_fetched_until_it_is_switched_on_and_then_hourly(run, call, followed, library, analyzer, caplog):
    syncer = Syncer()
    subscribe(library, f"{followed.url}/dead", None, None)
    tend(syncer, analyzer)
    assert not call("GET", "feeds")["background"] and not followed.seen
    assert "is on" in run("feeds", "background", "on").stdout
    tend(syncer, analyzer)
    tend(Syncer(), analyzer)  # A restart is no reason to ask again.
    assert [path for path, _ in followed.seen] == ["/feed", "/a", "/b", "/dead"]
    alive, dead = call("GET", "feeds")["feeds"]
    assert (alive["articles"], alive["problem"], syncer.status()["added"]) == (2, None, 2)
    assert "HTTP 404" in dead["problem"] and not caplog.records
    library.db.execute("UPDATE feeds SET tried_at = '2024-05-01T10:00:00+00:00'")
    tend(syncer, analyzer)
    assert [path for path, _ in followed.seen[4:]] == ["/feed", "/dead"]


def test_serve_says_that_it_syncs_and_logs_no_address(run, followed, library, home):
    run("feeds", "background", "on")
    with running_server(home) as server:
        until(lambda: library.count() == 2)
    assert "synced every hour" in (log := server.log.read_text()) and followed.url not in log


def test_a_running_server_notices_the_command(run, followed, library, analyzer, monkeypatch):
    monkeypatch.setattr(background, "CHECK_S", 0.05)
    with (syncer := Syncer()).keeping_up(lambda: analyzer.embedder):
        run("feeds", "background", "on")
        until(lambda: library.count() == 2 and not syncer.status()["running"])


def test_syncing_on_request_leaves_the_background_off(call, followed):
    assert call("POST", "feeds/sync")["sync"]["running"]
    until(lambda: not call("GET", "feeds")["sync"]["running"])
    reply = call("GET", "feeds")
    assert (reply["sync"]["added"], reply["background"]) == (2, False)


@pytest.mark.parametrize("how", ["off", "stop"])
def test_it_ends_before_the_next_request_and_loses_no_entry(run, followed, library, analyzer, monkeypatch, how):
    (syncer := Syncer()).set_background(True)
    with monkeypatch.context() as patch:
        during_the_first_page(patch, syncer.stop if how == "stop" else lambda: syncer.set_background(False))
        tend(syncer, analyzer)
    library.db.execute("UPDATE feeds SET tried_at = NULL")
    tend(syncer, analyzer)
    assert [path for path, _ in followed.seen] == ["/feed", "/a"]
    run("sync")
    assert library.count() == 2


@pytest.mark.parametrize("during", ["fetching", "embedding"])
def test_deleting_everything_during_a_sync_leaves_nothing(run, followed, analyzer, monkeypatch, traces, during):
    if during == "fetching":
        during_the_first_page(monkeypatch, forget_everything)
    else:
        embed = analyzer.embedder.embed
        monkeypatch.setattr(analyzer.embedder, "embed", lambda *given: (forget_everything(), embed(*given))[1])
    assert "Added 0 articles" in run("sync").stdout
    assert len(followed.seen) == 2 and not traces(b"debated")


def test_old_feed_articles_go_only_if_chosen_and_never_those_asked_for(run, call, site, library, add, traces):
    texts = ["Zebras old.", "Saved one.", "Read one.", "Added one.", "Recent one."]
    site.pages["/feed"] = rss(*((text, "", text) for text in texts))
    run("add", f"{site.url}/feed")
    for text, source in zip(texts[1:], ["saved", "history", "import"], strict=False):
        add(text, source)
    add("Imported alone.")
    library.db.execute(
        "UPDATE articles SET added_at = datetime('now', iif(text = ?, '-30 days', '-31 days'))", texts[4:]
    )
    run("sync")
    assert call("PUT", "feeds/keep", {"days": 30, "dry_run": True}) == {"dropped": 1}
    assert "deletes 1 article" in run("feeds", "keep", 30, input="n\n", code=1).stdout
    assert library.count() == 6 and "until you delete" in run("feeds", "keep").stdout
    assert "Dropped 1 old article" in run("feeds", "keep", 30, input="y\n").stdout
    site.pages["/feed"][1]["ETag"] = '"2"'
    run("sync")
    assert [article.text for article in library] == [*texts[1:], "Imported alone."] and not traces(b"Zebras")
    assert "until you delete" in run("feeds", "keep", "forever").stdout
    run("feeds", "keep", 0, code=2)


def test_articles_go_as_they_grow_old_at_a_sync_or_beside_a_server(run, call, library, add, analyzer):
    assert call("PUT", "feeds/keep", {"days": 7})["keep_days"] == 7
    for drop in (lambda: run("sync"), lambda: tend(Syncer(), analyzer)):
        add("An old entry.", "feed")
        library.db.execute("UPDATE articles SET added_at = '2024-05-01T10:00:00+00:00'")
        drop()
        assert library.count() == 0
