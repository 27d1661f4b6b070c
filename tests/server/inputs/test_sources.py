import gzip
import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_local.errors import InputError, TooLargeError
from prism_local.extraction import MAX_MARKUP_BYTES
from prism_local.inputs.sources import Source, read_source
from prism_local.text.decoding import decode
from support.servers import free_port

TEXT = "“It’s €5,” the café’s owner said — twice.\n\nNobody paid.\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "a.txt").write_text(TEXT, encoding, newline=newline)
    assert read_source(str(tmp_path / "a.txt")) == Source(TEXT, is_html=False)


@given(st.text().map("a".__add__), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_survives_decoding(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("name", "content", "is_html"),
    [
        ("PAGE.HTM", "Hello <b>there</b>", True),
        ("page", "\n<!DOCTYPE html><p>Hello", True),
        ("page.txt", "<p>Hello</p>", True),
        ("note.txt", "<5% voted, and the <p> tag is old.", False),
    ],
)
def test_html_is_known_by_name_or_opening(tmp_path, name, content, is_html):
    (tmp_path / name).write_text(content)
    assert read_source(str(tmp_path / name)).is_html == is_html


def test_a_stray_nul_does_not_make_a_text_binary(tmp_path):
    (tmp_path / "a.txt").write_text("It passed.\0")
    assert read_source(str(tmp_path / "a.txt")).content == "It passed. "


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("<html>é".encode("utf-16"))))
    assert read_source("-") == Source("<html>é", is_html=True)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"%PDF-1.7\n1 0 obj", "a PDF"),
        (rb"{\rtf1\ansi Hello}", "RTF"),
        (b"From: <Saved by Blink>\r\nContent-Type: multipart/related;", "web archive"),
        (b"PK\x03\x04\x14\x00\x81", "binary"),
        (gzip.compress(b"<p>Hello</p>"), "binary"),
        (b"a" * (MAX_MARKUP_BYTES + 1), "5 MB"),
    ],
    ids=["empty", "blank", "pdf", "rtf", "mhtml", "docx", "gzip", "huge"],
)
def test_other_files_are_refused_by_name(tmp_path, data, message):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_source(str(tmp_path / "file"))


@pytest.mark.parametrize("name", ["missing.txt", "."])
def test_an_unreadable_path(tmp_path, name):
    with pytest.raises(InputError, match="Cannot read"):
        read_source(str(tmp_path / name))


class Site(BaseHTTPRequestHandler):
    PAGES = {
        "/story": (200, {"Content-Type": "text/html", "Content-Encoding": "gzip"}, gzip.compress(TEXT.encode())),
        "/plain": (200, {"Content-Type": "text/plain; charset=iso-8859-1"}, TEXT.encode("cp1252")),
        "/moved": (302, {"Location": "/story"}, b""),
        "/loop": (302, {"Location": "/loop"}, b""),
        "/to-file": (302, {"Location": "file:///no-such-file"}, b""),
        "/cut": (200, {"Content-Length": "1000"}, b"<p>Half of"),
        "/bomb": (200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 2 * MAX_MARKUP_BYTES)),
    }

    def do_GET(self):
        status, headers, body = self.PAGES.get(self.path, (404, {}, b""))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture(scope="module")
def site():
    with HTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(("path", "is_html"), [("/story", True), ("/moved", True), ("/plain", False)])
def test_a_url(site, path, is_html):
    assert read_source(site + path) == Source(TEXT, is_html, site + path)


@pytest.mark.parametrize(
    ("path", "message"),
    [("/gone", "HTTP 404"), ("/loop", "redirects"), ("/to-file", "redirects"), ("/cut", "broke off")],
)
def test_a_failed_fetch_names_its_cause(site, path, message):
    with pytest.raises(InputError, match=message):
        read_source(site + path)


def test_the_limit_applies_after_decompression(site):
    with pytest.raises(TooLargeError):
        read_source(site + "/bomb")


def test_no_connection_and_no_address():
    with pytest.raises(InputError, match="no connection"):
        read_source(f"http://127.0.0.1:{free_port()}/")
    with pytest.raises(InputError, match="not a valid address"):
        read_source("http://")
