from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_local.errors import TooLargeError
from prism_local.extraction import MAX_MARKUP_BYTES, extract_article
from prism_local.language import is_foreign
from support.pages import load_pages

STORY = [
    "The town council met on Tuesday to debate the budget, and the meeting ran well past midnight.",
    "Several residents asked why the library’s hours had been cut when the reserve had grown for three years.",
    "The treasurer said that the reserve was set aside for the new bridge, which is due to open next autumn.",
    "A vote is expected next month, after a second hearing at the school on the east side of the river.",
]
PARAGRAPHS = "".join(f"<p>{text}</p>" for text in STORY)
BODY = "\n\n".join(STORY)
MENU = "<nav><ul>" + "".join(f"<li><a href='/s{i}'>Section {i}</a></li>" for i in range(8)) + "</ul></nav>"


def page(body: str, head: str = "") -> str:
    return f"<!doctype html><html><head>{head}</head><body>{MENU}{body}<footer>© The Gazette.</footer></body></html>"


def teasers(template: str, count: int = 12) -> str:
    return "".join(
        template.format(
            link=f"<a href='/story/{i}'>Council weighs plan number {i} for the old harbour</a>",
            summary=f"Plan {i} would move the ferry and rebuild the pier, at a cost that nobody has yet worked out.",
        )
        for i in range(count)
    )


@pytest.mark.parametrize(
    "html",
    [
        PARAGRAPHS,
        f"<article>{PARAGRAPHS}</article>",
        page(f"<article><h1>Budget talks run late</h1>{PARAGRAPHS}</article>"),
        page(f"<div>{'<br><br>'.join(STORY)}</div>"),
        page("<main>" + "".join(f"<div class='text'>{text}</div>" for text in STORY) + "</main>"),
        page(f"<table><tr><td>{PARAGRAPHS}</td></tr></table>"),
        page(f"<form id='aspnet'><div class='post has-comments'>{PARAGRAPHS}</div></form>"),
        page(f"<div hidden id='streamed'>{PARAGRAPHS}</div>"),
        page(f"<article>{PARAGRAPHS}</article><section>{teasers('<div><h3>{link}</h3><p>{summary}</p></div>', 3)}"),
        '<?xml version="1.0" encoding="iso-8859-1"?>' + page(PARAGRAPHS),
    ],
    ids=["bare", "article", "headline", "breaks", "divs", "table", "wrapper", "streamed", "teasers", "xhtml"],
)
def test_finds_the_body_and_nothing_else(html):
    assert extract_article(html, "http://127.0.0.1:8000/").text == BODY


@pytest.mark.parametrize(
    "clutter",
    [
        "<figure><img src='a.jpg'><figcaption>The council chamber was full on Tuesday night.</figcaption></figure>",
        "<p>Read more: <a href='/x'>Why the harbour plan has split the town in two</a></p>",
        "<div class='newsletterSignup'><p>Get our morning briefing in your inbox, free of charge.</p></div>",
        "<p style='display: none'>This draft paragraph is not shown to any reader of the page.</p>",
        "<div role='dialog'>" + "<p>We and our partners store cookies, and you may refuse them.</p>" * 30 + "</div>",
        "<div id='comments'><p>What a disgrace this council is, and always has been, I say.</p></div>",
        "<script>document.write('<p>A sentence that only a script knows about.</p>')</script>",
        f"<blockquote><p>{STORY[1]}</p></blockquote>",
        "<blockquote><p>“The reserve was set aside for the new bridge.”</p></blockquote>",
    ],
    ids=["caption", "signpost", "newsletter", "hidden", "consent", "comments", "script", "pull-quote", "excerpt"],
)
def test_leaves_out_clutter(clutter):
    html = page(f"<article>{PARAGRAPHS.replace('</p>', '</p>' + clutter, 1)}</article>")
    assert extract_article(html).text == BODY


def test_text_is_what_the_page_shows():
    inner = (
        "<p>It was <em>un</em>usual, <a href='/a'>critics</a> said &amp; 😀 <q>so</q> "
        "it&nbsp;went at <code>5 *</code>.</p>"
        "<h2>What happens next</h2>"
        "<ul><li>The clerk publishes the draft budget.</li><li>The council votes on it.</li></ul>"
    )
    text = extract_article(page(f"<article>{PARAGRAPHS.replace('</p>', '</p>' + inner, 1)}</article>")).text
    assert text.split("\n\n")[1:5] == [
        "It was unusual, critics said & 😀 so it went at 5 *.",
        "What happens next",
        "The clerk publishes the draft budget.",
        "The council votes on it.",
    ]


SAID = ["This plan betrays every family on the island.", "We will fight it at the hearing and in the courts."]
STATEMENT = "".join(f"<p>{text}</p>" for text in SAID)


def quotations(html):
    article = extract_article(page(f"<article>{html}</article>"))
    return [article.text[start:end].split("\n\n") for start, end in article.quotations]


@pytest.mark.parametrize(
    "inset",
    [
        f"<blockquote>{STATEMENT}</blockquote>",
        f"<blockquote>{SAID[0]}<blockquote>{SAID[1]}</blockquote></blockquote>",
        f"<figure><blockquote class='twitter-tweet'>{STATEMENT}</blockquote></figure>",
        f"<div class='story__blockquote'>{STATEMENT}</div>",
    ],
    ids=["plain", "nested", "post", "by class"],
)
@pytest.mark.parametrize("wrapper", ["{}", "<blockquote>{}</blockquote>"], ids=["bare", "indented"])
def test_quotations_are_what_the_markup_sets_off(inset, wrapper):
    assert quotations(wrapper.format(PARAGRAPHS.replace("</p>", "</p>" + inset, 1))) == [SAID]


def test_a_post_may_quote_more_than_it_says():
    assert quotations(f"<p>The Gazette has the whole story:</p><blockquote>{PARAGRAPHS}</blockquote>") == [STORY]


def test_a_last_paragraph_needs_no_full_stop():
    ending = "And that is how the town lost its library 😢"
    assert extract_article(page(f"<article>{PARAGRAPHS}<p>{ending}</p></article>")).text.endswith(ending)


def test_an_article_may_be_one_sentence():
    assert extract_article(page(f"<article><h1>Budget</h1><p>{STORY[0]}</p></article>")).text == STORY[0]


def test_title_is_the_headline_without_the_site_name():
    html = page(
        f"<h1>Gazette</h1><h1>Budget talks run late</h1>{PARAGRAPHS}", "<title>Budget talks run late | Gazette</title>"
    )
    assert extract_article(html).title == "Budget talks run late"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_reads_bytes(encoding):
    assert extract_article(page(PARAGRAPHS).encode(encoding)).text == BODY


CONSENT = (
    "<p>We and our partners store cookies on your device to keep this service running and to count its users.</p>"
    "<p>If you agree, we will also choose advertising for you. You can change your mind at any time.</p>"
)
NOT_ARTICLES = {
    "empty": "",
    "menu": page(""),
    "home": page("<main>" + teasers("<article><h2>{link}</h2><p>{summary}</p></article>") + "</main>"),
    "home with a lead story": page(
        teasers(f"<article><h2>{{link}}</h2>{PARAGRAPHS}</article>", 1) + teasers("<h3>{link}</h3>")
    ),
    "flat home": page("<main>" + teasers("<h2>{link}</h2><p>{summary}</p>") + "</main>"),
    "section that calls itself an article": page(
        "<h1>Politics</h1>" + teasers("<div><h2>{link}</h2><p>{summary}</p></div>"),
        "<meta property='og:type' content='article'><meta property='article:published_time' content='2020-01-01'>",
    ),
    "section with an introduction": page(
        f"<div><p>{STORY[0]}</p><p>{STORY[1]}</p></div>" + teasers("<h3>{link}</h3>", 30)
    ),
    "search": page("<h1>Results</h1><ol>" + teasers("<li>{link}<p>{summary}</p></li>") + "</ol>"),
    "shop": page(f"<main><h1>Wool socks</h1>{PARAGRAPHS}<button>Add to cart</button></main>"),
    "shop by metadata": page(PARAGRAPHS, "<meta property='og:type' content='product'>"),
    "login": page(f"<p>{STORY[0]}</p><p>{STORY[1]}</p><form><input type='password'></form>"),
    "login without its fields": page(f"<p>{STORY[0]}</p><p>{STORY[1]}</p>", "<title>Sign in | Gazette</title>"),
    "missing": page(f"<p>{STORY[0]}</p><p>{STORY[1]}</p>", "<title>Page not found - Gazette</title>"),
    "small home": page("<h1>The Harlow Bay Courier</h1>" + teasers("<div><h2>{link}</h2><p>{summary}</p></div>", 4)),
    "named section": page(f"<main><h1>Local politics</h1><p>{STORY[0]}</p>{teasers('<h3>{link}</h3>')}</main>"),
    "consent": page(f"<div><h1>One moment before you go on</h1>{CONSENT}</div>"),
    "consent in an article's tags": page(
        f"<article><h1>Budget talks run late</h1>{CONSENT}</article>", "<meta itemprop='datePublished' content='2026'>"
    ),
    "landing": page(teasers("<div><h3>A feature</h3><p>{summary}</p></div>", 6)),
}


@pytest.mark.parametrize("name", NOT_ARTICLES)
def test_other_pages_hold_no_article(name):
    assert extract_article(NOT_ARTICLES[name]) is None


@pytest.mark.parametrize(
    "notice",
    [
        "<p>You have read your five free stories for this month, and we hope that you liked them.</p>"
        "<p>Subscribe today, and your first month will cost you nothing at all.</p>",
        "<p>Wir verwenden Cookies und Daten, um Dienste anzubieten und Störungen zu prüfen.</p>"
        "<p>Die Auswahl lässt sich jederzeit in den Einstellungen ändern.</p><form><button>Gut</button></form>",
    ],
    ids=["paywall", "consent in German"],
)
def test_what_may_be_a_notice_is_read_only_on_request(notice):
    assert extract_article(page(notice)) and extract_article(page(notice), strict=True) is None


def test_an_article_about_cookies_is_no_notice():
    lead = "“We use cookies to track you,” the council’s website now tells its visitors."
    html = page(f"<article><p>{lead}</p>{PARAGRAPHS}</article><div id='consent'>{CONSENT}<button>Agree</button></div>")
    assert extract_article(html, strict=True).text == f"{lead}\n\n{BODY}"


@pytest.mark.parametrize("title", ["Search for missing hiker ends", "Sign up to vote, mayor urges"])
def test_a_headline_is_not_mistaken_for_a_notice(title):
    assert extract_article(page(f"<article>{PARAGRAPHS}</article>", f"<title>{title}</title>")).text == BODY


def test_the_limit_counts_bytes():
    with pytest.raises(TooLargeError, match="5 MB"):
        extract_article("é" * (MAX_MARKUP_BYTES // 2 + 1))


def test_a_page_of_very_many_elements_is_still_read():
    assert extract_article(page(f"<article>{PARAGRAPHS}</article>" + "<a href='/'>link</a>" * 40_000)).text == BODY


def test_deep_markup_is_read_whole_or_refused():
    assert extract_article("<div>" * 400 + PARAGRAPHS).text == BODY
    with pytest.raises(TooLargeError, match="nested"):
        extract_article(PARAGRAPHS + "<div>" * 5000 + PARAGRAPHS)


@pytest.mark.parametrize(
    ("html", "cause"),
    [("<br>" * 200_001, "200,000 elements"), ("<div hidden>" * 1500 + "<p>a</p>" * 40_000, "nested")],
    ids=["wide", "wide and deep"],
)
def test_markup_that_would_take_minutes_is_refused(html, cause):
    with pytest.raises(TooLargeError, match=cause):
        extract_article(html)


FRAGMENTS = [
    *[
        "<p>",
        "</p>",
        "<div>",
        "</div>",
        "<article>",
        "<table>",
        "<td>",
        "<li>",
        "<br>",
        "<h1>",
        "</h1>",
        "<svg>",
        "<!--",
        "-->",
        "<o:p>",
        "</body>",
        "</html>",
    ],
    *("<a href=x>", "</a>", "<b hidden>", "<dialog>", "<p class='\x01'>", "&#1;", "&#xD800;", "\ud800", "\0", *STORY),
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=8), max_size=40).map("".join))
def test_any_markup_gives_tidy_paragraphs_or_nothing(html):
    if article := extract_article(html):
        article.text.encode()
        assert all(text and text == " ".join(text.split()) for text in article.text.split("\n\n"))
        assert all(f"\n\n{article.text[slice(*span)]}\n\n" in f"\n\n{article.text}\n\n" for span in article.quotations)


def test_saved_pages(shared_data):
    scores = []
    for saved in load_pages(shared_data / "pages"):
        article = extract_article(saved.html, saved.url)
        assert bool(article) == bool(saved.gold), saved.name
        if article:
            assert is_foreign(article.text) != saved.is_english_article, saved.name
        if saved.is_english_article:
            scores.append(saved.f1(article.text))
    assert len(scores) == 43
    assert mean(scores) >= 0.98
