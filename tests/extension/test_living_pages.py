"""Pages that change, or are built to trip us, in both browsers and against the real server."""

import html
import json

import pytest

from support.servers import free_port, running_server

from .base import ROOT, node_module, page_source

OPENING = "The town council met on Tuesday to discuss the new bridge. The finance committee held two hearings in March."
CLOSING = "Work on the bridge is due to begin in the spring. The next meeting of the council will be held in June."
LOADED = "The mayor’s cowardly allies peddled absurd scare stories to protect their greedy donors."
LATER = "The governor’s reckless, idiotic scheme is a disgraceful betrayal of decent people."
STRICT_CSP = "default-src 'none'; style-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
INSERT = "([selector, where, html]) => document.querySelector(selector).insertAdjacentHTML(where, html)"


def story(middle=LOADED, headline="The new bridge"):
    return f"<article><h1>{headline}</h1><p>{OPENING}</p><p>{middle}</p><p>{CLOSING}</p></article>"


def page(body):
    return (
        f"<!doctype html><html lang='en'><meta charset='utf-8'><title>The new bridge</title><body>{body}</body></html>"
    )


@pytest.fixture
def encoded(analyzer, monkeypatch):
    """The sentences that reach the encoder from now on, starting with an empty cache."""
    from prism_models.runtime.memo import Memo

    seen, encode = [], analyzer.hierbias.encode
    monkeypatch.setattr(analyzer.hierbias, "encode", Memo(lambda texts: seen.extend(texts) or encode(texts), 1000))
    for name in ("_reports", "_readings"):
        monkeypatch.setattr(analyzer, name, Memo(getattr(analyzer, name)._compute, 10))
    return seen


def test_a_react_page_rerenders_unharmed(either):
    names = ("react/umd/react.development.js", "react-dom/umd/react-dom.development.js")
    libraries = "".join(
        f"<script>{node_module(name).read_text().replace('<script', '<scr ipt')}</script>" for name in names
    )
    either.open(
        page(f"""<div id="root"></div>{libraries}<script>
          window.errors = [];
          onerror = console.error = (error) => errors.push(String(error));
          const e = React.createElement, root = ReactDOM.createRoot(document.getElementById("root"));
          window.render = (key, ...texts) => ReactDOM.flushSync(() => root.render(e("article", {{key}},
            e("h1", null, "The new bridge"), texts.map((text, i) => e("p", {{key: i}}, text)))));
          render(0, ...{json.dumps([OPENING, LOADED, CLOSING])});
        </script>""")
    )
    markup = "() => document.getElementById('root').innerHTML"
    before = either.evaluate(markup)
    either.analyze()
    assert either.sentence_marks == [LOADED] and either.evaluate(markup) == before

    either.evaluate("(texts) => render(1, ...texts)", [OPENING, LOADED, CLOSING])  # Every node is replaced.
    either.wait_for(lambda: either.sentence_marks == [LOADED])
    assert either.evaluate(markup) == before
    either.evaluate("(texts) => render(1, ...texts)", [OPENING, LATER, CLOSING])  # One node's text is.
    either.wait_for(lambda: either.sentence_marks == [LATER])
    assert either.evaluate("() => errors") == []


def test_navigation_takes_the_marks_and_drops_a_late_reply(either, server):
    either.open(page(story()))
    either.analyze()
    either.evaluate("() => history.pushState({}, '', '/second')")
    either.wait_for(lambda: not either.has(".panel") and either.badge == "")
    assert either.highlights == {}

    server.may_answer.clear()
    server.posts.clear()
    either.click_icon()
    either.wait_for(lambda: server.sent_to("/v1/analyze"))
    either.evaluate("() => history.pushState({}, '', '/third')")
    server.may_answer.set()
    either.wait_for(lambda: not either.has(".panel"))
    either.pause(1)
    assert either.highlights == {}


def test_a_live_blog_has_only_its_new_sentences_encoded(either, encoded):
    posts = "".join(
        f"<div class='post'><time>10:1{n}</time><p>{text}</p></div>" for n, text in enumerate([OPENING, LOADED])
    )
    either.open(page(f"<article><h1>The bridge: live</h1><div id='posts'>{posts}</div></article>"))
    either.analyze()
    assert LOADED in encoded
    encoded.clear()
    either.evaluate(INSERT, ["#posts", "afterbegin", f"<div class='post'><time>10:30</time><p>{LATER}</p></div>"])
    either.wait_for(lambda: either.sentence_marks == [LATER, LOADED] and either.badge == "2")
    assert LATER in encoded and not any(text in f"{OPENING} {LOADED}" for text in encoded)


def test_infinite_scroll_marks_the_next_story_and_keeps_the_firsts_stance(either, server):
    either.open(page(f"<main>{story()}</main>"))
    either.analyze()
    second = f"<article><h1>The governor</h1><p>The legislature sat on Monday.</p><p>{LATER}</p></article>"
    either.evaluate(INSERT, ["main", "beforeend", second])
    either.wait_for(lambda: either.sentence_marks == [LOADED, LATER])
    judged = [post["text"] for post in server.sent_to("/v1/analyze") if post.get("stance", True)]
    assert len(judged) == 1 and LATER not in judged[0]


def test_text_in_an_open_shadow_root_is_painted_and_followed(either):
    either.open(page(f"<div id='host'><template shadowrootmode='open'>{story()}</template></div>"))
    before = either.pixels()
    either.analyze()
    either.wait_for(lambda: either.sentence_marks == [LOADED] and either.pixels() != before)
    append = "(html) => host.shadowRoot.querySelector('article').insertAdjacentHTML('beforeend', html)"
    either.evaluate(append, f"<p>{LATER}</p>")
    either.wait_for(lambda: either.sentence_marks == [LOADED, LATER])


def test_links_italics_and_emoji_do_not_shift_a_mark(either, analyzer):
    marked_up = LOADED.replace("cowardly allies", "<a href='/a'>cow<b>ardly</b> allies</a>").replace(
        "absurd", "<i>absurd</i>"
    )
    either.open(page(story(f"The families 👩‍👩‍👧 waved flags 🇺🇸 at 𝒜lder Falls. {marked_up}")))
    either.analyze()
    assert LOADED in either.sentence_marks
    report = analyzer.analyze_html(either.evaluate("() => document.body.innerHTML"), stance=False)
    words = [
        report.text[word.start : word.end]
        for sentence in report.sentences
        if sentence.marked
        for word in sentence.words
    ]
    painted = [text for name, texts in either.highlights.items() if name.startswith("words") for text in texts]
    assert words and sorted(painted) == sorted(words)


def test_a_teaser_of_the_same_sentence_is_left_alone(either):
    teaser = f"<aside><p>{LOADED}</p></aside>"
    either.open(page(teaser + story(f"<span id='body'>{LOADED}</span>") + teaser))
    either.analyze()
    assert either.marked_parents == {"body"}


def test_a_strict_content_security_policy_changes_nothing(either):
    wide = f"{LOADED} The clerk read out the minutes of the last meeting, and the council then approved them."
    either.open(page(story(wide)), headers={"Content-Security-Policy": STRICT_CSP})
    before = either.pixels()
    either.analyze()
    either.wait_for(lambda: either.sentence_marks == [LOADED] and either.pixels() != before)
    assert either.evaluate(f"() => {ROOT}.querySelector('.panel').offsetWidth") == 340
    either.wait_for(lambda: either.evaluate("() => innerWidth - document.body.offsetWidth") > 340)


def test_markup_stays_text_and_the_token_stays_out_of_the_page(either, server):
    sentence = LOADED.replace("stories", "<img src=x onerror=alert(1)> stories")
    either.open(page(story(html.escape(sentence))))
    either.evaluate(
        "() => { window.heard = []; addEventListener('message', (event) => heard.push(event.data), true); }"
    )
    either.analyze()
    assert sentence in either.text() and not either.has("img")
    reachable = f"() => JSON.stringify([heard, {ROOT}.innerHTML, document.documentElement.outerHTML, localStorage])"
    assert server.token not in either.evaluate(reachable)


def test_firefox_asks_again_when_its_background_script_is_stopped(firefox, server):
    firefox.configure(server.port, server.token)
    firefox.open(page(story()))
    server.may_answer.clear()
    firefox.click_icon()
    firefox.wait_for(lambda: server.sent_to("/v1/analyze"))
    firefox.in_browser("extension.terminateBackground({disableResetIdleForTest: true})")
    firefox.wait_for(lambda: len(server.sent_to("/v1/analyze")) == 2)
    server.may_answer.set()
    firefox.wait_for_mark(LOADED)


def test_marks_outlast_a_restart_of_the_server(browser, firefox, tmp_path):
    """Both browsers at once, as starting a server is the slow part."""
    home, port, readers = tmp_path / "home", free_port(), (browser, firefox)
    home.mkdir()
    with running_server(home, port) as first:
        for reader in readers:
            reader.configure(port, first.token)
            reader.open(page(story()))
            reader.analyze()
    for reader in readers:
        reader.evaluate(INSERT, ["article", "beforeend", f"<p>{LATER}</p>"])
    for reader in readers:
        reader.wait_for_text("The server is not running")
        assert reader.sentence_marks == [LOADED]
    with running_server(home, port):
        for reader in readers:
            reader.press(".retry")
            reader.wait_for(lambda r=reader: r.sentence_marks == [LOADED, LATER] and not r.has(".notice"))


def test_a_page_that_adds_no_prose_is_not_sent_again(either, server):
    either.open(page_source("column") + "<p id='clock'></p>")
    either.analyze()
    requests = len(server.sent_to("/v1/analyze"))
    either.evaluate("() => void setInterval(() => (clock.textContent = new Date().toISOString()), 50)")
    either.pause(2)
    assert len(server.sent_to("/v1/analyze")) == requests
