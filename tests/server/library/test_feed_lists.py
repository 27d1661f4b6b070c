"""The starter set and OPML, whose addresses are a stranger's. Only servers that the tests start are ever named."""

from base64 import b64encode

import pytest

from prism_local.inputs.opml import read_opml, write_opml
from prism_local.inputs.outlets import rate
from prism_local.library import starter
from prism_local.library.starter import STARTER_FEEDS
from support.sites import page, rss


@pytest.fixture
def opml(tmp_path):
    def opml(*urls):
        (path := tmp_path / "feeds.opml").write_text(write_opml(("A feed", url) for url in urls))
        return path

    return opml


def test_the_starter_set_is_balanced_and_encrypted():
    ratings = [rate(url) for url in STARTER_FEEDS]
    assert [rating.side for rating in ratings] == ["left"] * 4 + ["center"] * 4 + ["right"] * 4
    assert sum(rating.lean for rating in ratings) == 0 and len({rating.outlet for rating in ratings}) == 12
    assert all(url.startswith("https://") for url in STARTER_FEEDS)


def test_the_starter_set_names_its_sites_first_and_reports_a_dead_one(run, exported, public_site, monkeypatch, home):
    site = public_site
    monkeypatch.setattr(starter, "STARTER_FEEDS", (f"{site.url}/dead", f"{site.url}/feed"))
    site.pages.update({"/feed": rss(("Budget", "/budget", "")), "/budget": page("budget")})
    assert "  127.0.0.1 " in run("feeds", "starter", input="n\n", code=1).stdout
    assert not site.seen and not (home / "library").exists()
    errors = run("feeds", "starter", input="y\n", code=1).stderr
    assert f"{site.url}/dead answered HTTP 404. The feed may be dead" in errors
    assert [(article["title"], article["lean"]) for article in exported()] == [("Budget", None)]
    dead, alive = run("feeds").stdout.splitlines()
    assert "never synced" in dead and "HTTP 404" in dead
    assert "unrated" in alive and "1 article, the latest of 2024-05-01" in alive and "Failed" not in alive
    assert "already" in run("feeds", "starter").stdout
    site.pages["/dead"] = rss()
    run("sync")
    assert "Failed" not in run("feeds").stdout


def test_no_listed_address_reaches_this_machine_even_after_a_restore(run, site, opml, monkeypatch, tmp_path):
    site.pages.update({"/a": rss(), "/b": rss()})
    monkeypatch.setattr(starter, "STARTER_FEEDS", (f"{site.url}/a",))
    assert "private address" in run("feeds", "starter", "--yes", code=1).stderr
    run("feeds", "import", opml(f"http://localhost:{site.server_port}/b"))
    run("export", "-o", tmp_path / "all.jsonl")
    run("delete", "--all", "--yes")
    run("add", tmp_path / "all.jsonl")
    assert run("sync", code=1).stderr.count("private address") == 2
    assert not site.seen


def test_a_listed_feed_leads_to_no_private_address(run, public_site, start, opml):
    site, private = public_site, start("127.0.0.2")
    site.pages["/moved"] = 301, {"Location": f"{private.url}/feed"}, ""
    site.pages["/feed"] = rss(("A", f"{private.url}/admin", ""))
    run("feeds", "import", opml(f"{site.url}/moved", f"{site.url}/feed"))
    assert run("sync", code=1).stderr.count("private address") == 2
    assert not private.seen


def test_a_list_leaves_the_users_own_feed_as_it_is_and_they_can_adopt_a_listed_one(run, site, opml):
    site.pages.update({"/own": rss(), "/listed": rss()})
    run("add", f"{site.url}/own", "--lean", "left")
    said = run("feeds", "import", opml(f"{site.url}/own/", f"{site.url}/listed")).stdout
    assert "1 more feed; 1 already" in said
    assert run("sync", code=1).stderr.count("a server of your own") == 1
    run("add", f"{site.url}/listed")
    run("sync")
    assert "Lean: your rating." in run("feeds").stdout


def test_importing_fetches_nothing_and_exporting_gives_the_list_back(run, call, public_site, opml, tmp_path):
    urls = [f"{public_site.url}/{name}?a=1&b=2" for name in "abc"]
    run("add", opml(urls[0]))
    reply = call("POST", "feeds/opml", {"opml": b64encode(opml(*urls, "file:///a").read_bytes()).decode()})
    assert (reply["added"], reply["known"], len(reply["problems"])) == (2, 1, 1)
    assert len(call("DELETE", "feeds", {"url": urls.pop()})["feeds"]) == 2
    run("feeds", "export", "-o", out := tmp_path / "out.opml")
    assert "exists" in run("feeds", "export", "-o", out, code=1).stderr
    assert out.read_text() == run("feeds", "export").stdout == call("GET", "feeds/opml")["opml"]
    assert read_opml(out.read_bytes(), "out").urls == urls
    assert not public_site.seen


@pytest.mark.parametrize(
    ("method", "path", "body", "message"),
    [
        ("POST", "feeds/opml", {"opml": "<opml>"}, "base64"),
        ("POST", "feeds/opml", {"opml": ""}, "not OPML"),
        ("DELETE", "feeds", {"url": "https://a.example/"}, "do not follow"),
        ("PUT", "feeds/background", {}, "true or false"),
        ("PUT", "feeds/keep", {"days": 0}, "from 1 to"),
    ],
)
def test_a_bad_request_is_told_why(call, method, path, body, message):
    assert message in call(method, path, body, status=400)["error"]["message"]
