"""Files, pages and feeds, in the encodings in which they are saved and served."""

import pytest

from prism_local.extraction import extract_article
from prism_local.inputs.feeds import read_entries
from prism_local.inputs.fetching import Download
from prism_local.inputs.sources import downloaded_article, read_source

QUOTED = "“This is a corrupt scheme,” the owner of the café said on Tuesday, after the council had voted on the pier."
POLISH = "Mayor Wałęsa pushed her “disastrous” scheme through on Tuesday, after the council had voted on the pier."
URL = "https://courier.example/pier"


def page(text, charset=None):
    meta = f'<meta charset="{charset}">' if charset else ""
    return f"<!doctype html><html><head>{meta}</head><body><article><p>{text}</p></article><footer>@</footer>"


def feed(text, charset=None):
    declared = f' encoding="{charset}"' if charset else ""
    item = f"<item><title>Pier</title><description>{text}</description></item>"
    return f'<?xml version="1.0"{declared}?><rss version="2.0"><channel><title>@</title>{item}</channel></rss>'


def served(body, content_type):
    return Download(body, 200, {"Content-Type": content_type}, URL, "")


SAVED = [
    *((QUOTED, encoding, None) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
    *((QUOTED, encoding, "utf-8") for encoding in ("utf-8", "utf-8-sig", "utf-16")),
    (QUOTED, "utf-8-sig", "windows-1252"),
    (QUOTED, "utf-8", "utf-16"),
    (QUOTED, "utf-8", "no-such-charset"),
    (QUOTED, "cp1252", "iso-8859-1"),
    ("The fare will rise to £5 in May, the council said on Tuesday, after it had voted on the pier.", "cp1252", None),
    (POLISH, "cp1250", "windows-1250"),
]


@pytest.mark.parametrize(("text", "encoding", "declared"), SAVED, ids=lambda value: str(value)[:14])
def test_a_page_or_a_feed_is_read_however_it_was_saved(tmp_path, text, encoding, declared):
    data = page(text, declared).encode(encoding)
    for name in ("page.html", "no-suffix"):
        (tmp_path / name).write_bytes(data)
        assert read_source(str(tmp_path / name)).content == page(text, declared)
    assert extract_article(data).text == downloaded_article(URL, served(data, "text/html")).text == text
    assert [entry.text for entry in read_entries(served(feed(text, declared).encode(encoding), "text/xml"))] == [text]


def test_a_stray_byte_costs_one_character():
    html, xml = (make(QUOTED, "utf-8").encode().replace(b"@", b"\xa9") for make in (page, feed))
    assert extract_article(html).text == read_entries(served(xml, "text/xml"))[0].text == QUOTED


def test_the_header_outranks_the_declaration():
    html, xml = (make(POLISH, "utf-8").encode("cp1250") for make in (page, feed))
    assert downloaded_article(URL, served(html, "text/html; charset=windows-1250")).text == POLISH
    assert read_entries(served(xml, "text/xml; charset=windows-1250"))[0].text == POLISH


def test_a_text_file_that_mentions_a_charset_declares_none(tmp_path):
    text = f'{QUOTED} Her site says <meta charset="koi8-r">.'
    (tmp_path / "a.txt").write_text(text, "utf-8")
    assert read_source(str(tmp_path / "a.txt")).content == text
