from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_local.errors import InputError
from prism_local.extraction import MAX_MARKUP_BYTES
from prism_local.inputs.opml import MAX_FEEDS, is_opml, read_opml, write_opml

URLS = ["https://a.example/rss?id=1&section=2", "https://b.example/café.xml"]
NESTED = """<?xml version="1.0" encoding="{}"?>
<!-- <outline xmlUrl="https://old.example/"/> -->
<opml version="1.0"><head><title/></head><body>
  <outline text="News" xmlUrl=""><outline text="Local">
    <outline type="rss" text="A" xmlUrl="https://a.example/rss?id=1&amp;section=2" htmlUrl="https://a.example/"/>
  </outline></outline>
  <outline xmlUrl='https://b.example/café.xml'></outline>
  <outline text="Again" xmlUrl="https://b.example/caf&#233;.xml"/>
  <outline type="include" url="https://c.example/more.opml"/>
</body></opml>
"""


def listing(*urls):
    return ("<opml><body>" + "".join(f'<outline xmlUrl="{url}"/>' for url in urls) + "</body></opml>").encode()


@pytest.mark.parametrize(
    ("declared", "saved"),
    [
        ("UTF-8", "utf-8"),
        ("UTF-8", "utf-8-sig"),
        ("UTF-16", "utf-16"),
        ("UTF-8", "utf-16"),
        ("utf-16", "utf-8"),
        ("ISO-8859-1", "latin-1"),
        ("macintosh", "mac-roman"),
    ],
)
def test_nested_outlines_are_read_in_any_encoding(tmp_path, declared, saved):
    data = NESTED.format(declared).replace("\n", "\r\n").encode(saved)
    listed = read_opml(data, "a")
    assert (listed.urls, listed.problems) == (URLS, [])
    (tmp_path / "subscriptions.xml").write_bytes(data)
    assert is_opml(tmp_path / "subscriptions.xml")


@pytest.mark.parametrize(
    ("clean", "saved"),
    [
        ("&amp;", "&"),
        ("xmlUrl=", "xmlurl = "),
        ('text="A"', 'text="Q&A&nbsp;\x0b" description="<a href="x">"It" > all</a>"'),
        ("https://a.example/rss", " feed:https://a.example/rss"),
        ("<?xml", "\n\n<?xml"),
        ("<opml", '<!DOCTYPE opml SYSTEM "opml.dtd"><OPML'),
    ],
)
def test_what_readers_get_wrong_changes_nothing(clean, saved):
    assert read_opml(NESTED.format("UTF-8").replace(clean, saved).encode(), "a").urls == URLS


def test_what_is_left_out_is_named():
    data = listing("feed://a.example/", "file:///a.xml", "javascript:alert(1)", "http://", "http://b.example/&#10;c")
    listed = read_opml(data.replace(b"</body></opml>", b'<outline xmlUrl="https://cut.exa'), "a")
    assert listed.urls == ["http://a.example/"]
    causes = ["not a web address"] * 4 + ["not in quotation marks", "cut short"]
    assert all(cause in problem for cause, problem in zip(causes, listed.problems, strict=True))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not OPML"),
        (b"<rss><channel/></rss>", "not OPML"),
        (listing(), "lists no feed"),
        (b'<!DOCTYPE opml [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>' + listing("http://a.example/&b;"), "entities"),
        (listing(*(f"http://a.example/{n}" for n in range(MAX_FEEDS + 1))), "2,000 feeds"),
        (b"<opml>" + b" " * MAX_MARKUP_BYTES, "5 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_opml(data, "a")


@given(st.text(), st.text(st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from("&<>\"';#")))
def test_what_is_written_is_well_formed_and_reads_back(title, path):
    url = f"https://a.example/{path}"
    data = write_opml([(title, url)]).encode("ascii")
    assert [outline.get("xmlUrl") for outline in ElementTree.fromstring(data).iter("outline")] == [url]
    assert read_opml(data, "a").urls == [url]
