"""The page at `/feeds`, in Chromium. Its server runs in this process, where the starter set is a site on loopback."""

import threading

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from prism_local.inputs.opml import read_opml, write_opml
from prism_local.library import starter
from prism_local.userdata.feed_settings import FeedSettings, feed_settings
from prism_local.userdata.tokens import current_token
from prism_local.web.app import create_app
from prism_local.web.service import Service
from support.servers import free_port
from support.sites import rss

TIMEOUT_MS = 120_000


@pytest.fixture
def page(chromium_path, analyzer, public_site, monkeypatch):
    monkeypatch.setattr(starter, "STARTER_FEEDS", (f"{public_site.url}/feed", f"{public_site.url}/dead"))
    public_site.pages["/feed"] = rss(("Budget", "", "A summary."))
    port = free_port()
    server = make_server("127.0.0.1", port, create_app(Service(analyzer), port), threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        page, problems = playwright.chromium.launch(executable_path=chromium_path).new_page(), []
        page.set_default_timeout(TIMEOUT_MS)
        page.on("pageerror", lambda error: problems.append(error))
        page.goto(f"http://127.0.0.1:{port}/feeds#token={current_token()}")
        yield page
    server.shutdown()
    assert not problems


def shows(locator, text):
    expect(locator).to_contain_text(text, timeout=TIMEOUT_MS)


def test_from_no_feed_to_a_library_that_looks_after_itself(page, public_site, library, tmp_path):
    status, rows = page.get_by_role("status"), page.locator("#followed li")
    shows(page.locator("#sides .facts"), ["127.0.0.1", "unrated"] * 2)
    assert not public_site.seen
    page.get_by_role("button", name="Follow and fetch 2 feeds").click()
    shows(status, "Added 1 article. 1 feed failed.")
    shows(rows, ["1 article", "HTTP 404"])
    expect(page.locator("#starter")).to_be_hidden()

    marked_up = f"{public_site.url}/<b>café</b>"
    (tmp_path / "a.opml").write_text(write_opml([("A", marked_up)]), "utf-16")
    page.locator("#file").set_input_files(tmp_path / "a.opml")
    shows(status, "Following 1 more feed.")
    shows(rows.last, marked_up)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Export OPML").click()
    assert read_opml(saved.value.path().read_bytes(), "a").urls == [*starter.STARTER_FEEDS, marked_up]
    page.once("dialog", lambda dialog: dialog.accept())
    rows.last.get_by_role("button").click()
    shows(status, "no longer follow")

    library.db.execute("UPDATE articles SET added_at = '2024-05-01T10:00:00+00:00'")
    keep = page.get_by_label("Keep feeds’ articles")
    page.once("dialog", lambda dialog: dialog.dismiss())
    keep.select_option("30")
    expect(keep).to_have_value("", timeout=TIMEOUT_MS)
    assert (library.count(), feed_settings()) == (1, FeedSettings())
    page.once("dialog", lambda dialog: dialog.accept())
    keep.select_option("30")
    shows(status, "Dropped 1 article.")
    page.get_by_role("switch").check()
    shows(status, "Background sync is on.")
    assert feed_settings() == FeedSettings(background=True, keep_days=30) and len(public_site.seen) == 2
