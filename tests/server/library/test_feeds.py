"""Feeds and pages, from servers that the tests start on loopback."""

import shutil
import ssl
import subprocess
from html import escape

import pytest

from prism_local.errors import InputError
from prism_local.extraction import MAX_MARKUP_BYTES
from prism_local.inputs import fetching
from prism_local.inputs.fetching import download, may_follow
from prism_local.library.pauses import MAX_PAUSE_S
from support.sites import page, rss


def test_a_page_is_added_with_its_address_and_title(run, exported, site):
    site.pages["/budget"] = page("budget")
    run("add", f"{site.url}/budget")
    assert [(article["title"], article["url"]) for article in exported()] == [("On the budget", f"{site.url}/budget")]
    assert "no feed" in run("feeds").output


def test_sync_asks_conditionally_and_takes_each_entry_once(run, exported, site):
    budget, tariff = ("Budget", "/budget", "Short."), ("Tariff", "/tariff", "")
    site.pages.update({"/feed": rss(budget), "/budget": page("budget"), "/tariff": page("tariff")})
    run("add", f"{site.url}/feed", "--lean", "left")
    [first] = exported()
    assert (first["title"], first["lean"], first["date"]) == ("Budget", "left", "2024-05-01")
    assert "debated at length" in first["text"]
    site.seen.clear()
    assert "Added 0 articles" in run("sync").output
    [(_, headers)] = site.seen
    assert headers["If-None-Match"] == '"1"' and headers["If-Modified-Since"]
    run("delete", first["id"])
    site.pages["/feed"] = rss(tariff, budget, etag='"2"')
    run("sync")
    assert [(article["title"], article["lean"]) for article in exported()] == [("Tariff", "left")]
    run("add", f"{site.url}/feed", "--lean", "center")
    assert "no feed" in run("feeds", "--remove", f"{site.url}/feed").output
    assert [article["lean"] for article in exported()] == ["center"]


def test_an_atom_entry_with_its_whole_text_needs_no_page(run, exported, site):
    content = escape(f"<p>{'A long paragraph. ' * 100}</p><script>x()</script><p>Q &amp; A</p>")
    entries = (
        f'<entry><id>urn:1</id><title>All</title><link href="/whole"/><content type="html">{content}</content></entry>'
        "<entry><id>note-2</id><title>Note</title><summary>1 &lt; 2</summary></entry>"
    )
    site.pages["/feed"] = 200, {}, f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'
    run("add", f"{site.url}/feed")
    whole, note = exported()
    assert whole["text"].endswith("paragraph.\n\nQ & A") and whole["url"] == f"{site.url}/whole"
    assert (note["text"], note["url"]) == ("1 < 2", None)
    assert len(site.seen) == 1


def test_a_page_that_was_down_is_fetched_later(run, exported, site):
    feed = rss(("Budget", "/budget", "A summary."), ("Tariff", "/tariff", ""), ("Paid", "/paid", "A teaser."))
    site.pages.update({"/feed": feed, "/budget": (503, {}, ""), "/tariff": (503, {}, ""), "/paid": (403, {}, "")})
    run("add", f"{site.url}/feed")
    assert [article["text"] for article in exported()] == ["A summary.", "A teaser."]
    site.pages.update({"/budget": page("budget"), "/tariff": page("tariff")})
    run("sync")
    whole = [(article["title"], "debated" in article["text"]) for article in exported()]
    assert whole == [("Paid", False), ("Budget", True), ("Tariff", True)]
    assert [path for path, _ in site.seen].count("/paid") == 1


def test_a_request_for_consent_is_never_stored(run, exported, site):
    notice = "<h1>One moment before you go on</h1>" + "<p>We and our partners store cookies on your device.</p>" * 4
    site.pages["/feed"] = rss(("Budget", "/1", "A summary."), ("Tariff", "/2", "Another."))
    site.pages["/1"] = site.pages["/2"] = 200, {"Content-Type": "text/html"}, notice
    assert run("add", f"{site.url}/feed").stderr.count("was not fetched") == 2
    assert [(article["title"], article["text"]) for article in exported()] == [
        ("Budget", "A summary."),
        ("Tariff", "Another."),
    ]


def home_page(*links):
    head = "".join(f'<link rel="alternate" type="application/rss+xml" href="{link}">' for link in links)
    return 200, {"Content-Type": "text/html"}, f"<html><head>{head}</head><body><a href=/1>Budget</a></body></html>"


def test_the_feed_that_a_home_page_announces_is_followed(run, exported, site):
    site.pages.update({"/": home_page("/comments/feed", "feed"), "/feed": rss(("Budget", "", "A summary."))})
    assert f"Following {site.url}/feed." in run("add", f"{site.url}/", "--lean", "left").stderr
    assert [(article["title"], article["lean"]) for article in exported()] == [("Budget", "left")]
    site.pages["/"] = home_page()
    assert "does not look like an article" in run("add", f"{site.url}/", code=1).stderr


def test_an_address_that_a_page_or_a_redirect_gave_stays_a_strangers(run, site, start, library):
    other = start("127.0.0.2")
    site.pages.update({"/": home_page(f"{other.url}/feed"), "/home": home_page("/feed"), "/feed": rss()})
    site.pages.update({"/old": (301, {"Location": "/new"}, ""), "/new": rss()})
    assert "private address" in run("add", f"{site.url}/", code=1).stderr
    run("add", f"{site.url}/home", f"{site.url}/old")
    # As if the names had since been pointed at another machine.
    library.db.execute("UPDATE feeds SET url = replace(url, ?, ?)", [site.url, other.url])
    assert run("sync", code=1).stderr.count("private address") == 2
    assert not other.seen


@pytest.mark.parametrize(("status", "path"), [(301, "/new"), (308, "/new"), (302, "/old")])
def test_a_feed_follows_only_a_permanent_move(run, exported, site, status, path):
    site.pages["/old"] = rss(("Budget", "", "One."))
    run("add", f"{site.url}/old", "--lean", "left")
    run("delete", 1)
    site.pages.update({"/old": (status, {"Location": "/new"}, ""), "/new": (302, {"Location": "/today"}, "")})
    site.pages["/today"] = rss(("Budget", "", "One."), ("Tariff", "", "Two."), etag='"2"')
    run("sync")
    assert [line.split(",")[0] for line in run("feeds").stdout.splitlines()] == [f"{site.url}{path} (left"]
    assert [article["text"] for article in exported()] == ["Two."]


def test_a_feed_does_not_move_to_a_page_that_is_none(run, site):
    site.pages.update({"/feed": rss(), "/": home_page()})
    run("add", f"{site.url}/feed")
    site.pages["/feed"] = 301, {"Location": "/"}, ""
    run("sync", code=1)
    assert f"{site.url}/feed " in run("feeds").stdout


def test_a_feed_that_is_gone_is_left_alone_until_it_is_added_again(run, exported, site):
    site.pages["/feed"] = feed = rss(("Budget", "", "One."))
    run("add", f"{site.url}/feed")
    run("delete", 1)
    site.pages["/feed"] = 410, {}, ""
    assert "no longer synced" in run("sync", code=1).stderr
    site.seen.clear()
    run("sync")
    assert not site.seen and "gone" in run("feeds").stdout
    site.pages["/feed"] = feed
    run("add", f"{site.url}/feed")
    assert "gone" not in run("feeds").stdout and not exported()


@pytest.mark.parametrize(("status", "wait"), [(429, "3600"), (503, "Fri, 01 Jan 2100 00:00:00 GMT")])
def test_a_busy_feed_is_left_alone_for_as_long_as_it_asks(run, exported, site, library, status, wait):
    site.pages["/feed"] = rss()
    run("add", f"{site.url}/feed")
    site.pages["/feed"] = status, {"Retry-After": wait}, ""
    run("sync", code=1)
    site.pages["/feed"] = rss(("Budget", "", "One."), etag='"2"')
    assert "left alone until" in run("sync").stderr and len(site.seen) == 2
    library.db.execute("UPDATE pauses SET until = until - ?", [MAX_PAUSE_S])
    assert "Added 1 article" in run("sync").stdout


@pytest.mark.parametrize(
    ("headers", "completed"), [({}, True), ({"Retry-After": "x"}, True), ({"Retry-After": "600"}, False)]
)
def test_a_busy_site_is_asked_for_no_more_pages(run, exported, site, headers, completed):
    site.pages.update({"/feed": rss(("A", "/a", "One."), ("B", "/b", "Two.")), "/a": (429, headers, "")})
    run("add", f"{site.url}/feed")
    assert [path for path, _ in site.seen] == ["/feed", "/a"]
    site.pages.update({"/a": page("budget"), "/b": page("tariff")})
    run("sync")
    assert ["debated" in article["text"] for article in exported()] == [completed] * 2


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, {}, None), "took more than"),
        ((200, {}, "<rss>" + " " * MAX_MARKUP_BYTES), "5 MB"),
        ((200, {}, f'<!DOCTYPE rss [<!ENTITY a "{"a" * 999}">]><rss>&a;</rss>'), "entities"),
        ((200, {}, "<rss><chan"), "damaged"),
        ((500, {}, ""), "HTTP 500"),
        (page("move"), "not an RSS or Atom feed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_feed_is_named_and_stops_no_other(run, exported, site, monkeypatch, reply, message):
    site.pages.update({"/bad": rss(), "/good": rss()})
    run("add", f"{site.url}/bad", f"{site.url}/good")
    site.pages.update({"/bad": reply, "/good": rss(("News", "", "Some text."), etag='"2"')})
    if reply[2] is None:
        monkeypatch.setattr(fetching, "TIMEOUT_S", 2)
    assert message in run("sync", code=1).stderr
    assert len(exported()) == 1


def test_links_and_redirects_reach_no_other_private_address(run, exported, site, start, tmp_path):
    other, secret = start("127.0.0.2"), tmp_path / "secret.html"
    other.pages["/admin"] = page("secret")
    secret.write_text(page("secret")[2])
    site.pages["/hop"] = 302, {"Location": f"{other.url}/admin"}, ""
    site.pages["/feed"] = rss(("A", f"{other.url}/admin", ""), ("B", "/hop", ""), ("C", secret.as_uri(), ""))
    errors = run("add", f"{site.url}/feed", code=1).stderr
    assert errors.count("private address") == 2 and "no link to a web page" in errors
    site.pages["/feed"] = site.pages["/hop"]
    assert "private address" in run("sync", code=1).stderr
    assert not other.seen and not exported()


def test_a_public_feed_cannot_name_this_machine(site):
    for host in ("127.0.0.1", "localhost", "2130706433"):
        with pytest.raises(InputError, match="private address"):
            download(f"http://{host}:{site.server_port}/", 100, origin="")
    assert not site.seen


def test_a_name_is_sent_as_the_host_and_no_password_is(site, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    site.pages.update({"/endless": (302, {"Location": "/page"}, None), "/page": (200, {}, "Text")})
    assert download(f"http://localhost:{site.server_port}/endless", 100).body == b"Text"
    assert {(sent["Host"], sent["Authorization"]) for _, sent in site.seen} == {(f"localhost:{site.server_port}", None)}


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_the_certificate_is_checked_against_the_name_and_not_the_address(start, tmp_path, monkeypatch):
    pem, tls = tmp_path / "site.pem", ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run([*make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls.load_cert_chain(pem)
    site = start(tls=tls)
    site.pages["/"] = 200, {}, "Text"
    with pytest.raises(InputError, match="secure connection"):
        download(f"https://localhost:{site.server_port}/", 100)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(pem))
    assert download(f"https://localhost:{site.server_port}/", 100).body == b"Text"
    with pytest.raises(InputError, match="secure connection"):
        download(f"https://127.0.0.1:{site.server_port}/", 100)


def test_the_users_proxy_is_used_under_the_same_rule(site, start, monkeypatch):
    proxy, url = start(), f"{site.url}/page"
    proxy.pages[url] = 200, {}, "By proxy"
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "none.example")
    assert download(url, 100).body == b"By proxy"
    with pytest.raises(InputError, match="private address"):
        download(url, 100, origin="")
    assert (len(proxy.seen), site.seen) == (1, [])


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1", "::1",
     "::", "fd00::1", "fe80::1%lo", "fec0::1", "::ffff:10.1.2.3", "::10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::"],
)  # fmt: skip
def test_the_address_rule(address):
    """Only the function: nothing is connected to."""
    assert not may_follow(address, origin="93.184.216.34")
    assert not may_follow(address, origin="10.9.9.9")
    assert may_follow(address, origin=address)
    assert all(may_follow(public, origin=address) for public in ("93.184.216.34", "2606:2800::1", "64:ff9b::5db8:d822"))
