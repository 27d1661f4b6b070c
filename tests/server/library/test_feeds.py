"""Feeds and pages, from servers that the tests start on loopback."""

import shutil
import ssl
import subprocess
import threading
from contextlib import ExitStack, suppress
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from prism_local.errors import InputError
from prism_local.extraction import MAX_MARKUP_BYTES
from prism_local.inputs import fetching
from prism_local.inputs.fetching import download, may_follow


def page(subject):
    paragraphs = "".join(
        f"<p>{f'The {subject} was debated at length on day {n} of the session. ' * 4}</p>" for n in range(4)
    )
    return 200, {"Content-Type": "text/html"}, f"<html><article><h1>On the {subject}</h1>{paragraphs}</article></html>"


def rss(*items, etag='"1"'):
    body = "".join(
        f"<item><title>{title}</title><link>{link}</link><description>{escape(summary)}</description>"
        "<pubDate>Wed, 01 May 2024 10:00:00 GMT</pubDate></item>"
        for title, link, summary in items
    )
    headers = {"ETag": etag, "Last-Modified": "Wed, 01 May 2024 10:00:00 GMT", "Content-Type": "text/html"}
    return 200, headers, f'<?xml version="1.0"?><!-- <html> --><rss version="2.0"><channel>{body}</channel></rss>'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers))
        status, headers, body = self.server.pages.get(self.path, (404, {}, ""))
        if "ETag" in headers and self.headers["If-None-Match"] == headers["ETag"]:
            status, body = 304, ""
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write((body or "").encode())
            while body is None and not self.server.closing.wait(0.05):
                self.wfile.write(b" ")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def start():
    with ExitStack() as stack:

        def start(address="127.0.0.1", tls=None):
            server = stack.enter_context(ThreadingHTTPServer((address, 0), Handler))
            if tls:
                server.socket = tls.wrap_socket(server.socket, server_side=True)
            server.pages, server.seen, server.closing = {}, [], threading.Event()
            server.url = f"http://{address}:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(server.shutdown)
            stack.callback(server.closing.set)
            return server

        yield start


@pytest.fixture
def site(start):
    return start()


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
