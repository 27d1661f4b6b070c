"""Publishers' pages, with the network blocked and the real extraction. Run with `-s` to see the figures."""

import os

from prism_local.report import Sentence, Span
from prism_local.text.sentences import split_sentences
from support.pages import load_pages

from .placement import check_placement, squash

MIN_FOUND_SHARE = 0.98
MAX_UNDECLARED = 1
"""Articles that need a click, as they do not show themselves to be published."""
STEP = 1 if os.environ.get("ALL_PAGES") else 3
"""All fifty take over a minute."""


def flag_every_fifth(text, _sensitivity):
    return [
        Sentence(text[start:end], start, end, 0.9, True, "framing", [Span(start, start + 1)], False)
        if n % 5 == 0
        else Sentence(text[start:end], start, end, 0.1, False, None, [], False)
        for n, (start, end, _) in enumerate(split_sentences(text))
    ]


def test_saved_pages(browser, server, analyzer, shared_data, monkeypatch):
    # The models would take most of the time, and have no part in placing marks.
    monkeypatch.setattr(analyzer, "sentences", flag_every_fifth)
    monkeypatch.setattr(analyzer, "stance", lambda text: ([], None))
    browser.configure(server.port, server.token)
    found, missed, wrong, misjudged, undeclared = 0, [], [], [], []
    for saved in load_pages(shared_data / "pages")[::STEP]:
        browser.open(saved.html, saved.url)
        report = browser.analyze()
        assert report, f"{saved.name}: {browser.panel.inner_text()}"
        if browser.in_content_script("() => Published.isHere()", "") != bool(saved.gold):
            (undeclared if saved.gold else misjudged).append(saved.name)
        if browser.in_content_script("() => Headlines.divide(false).length", ""):
            wrong.append((saved.name, "taken for several stories"))
        if not saved.is_english_article:
            message = "not in English" if saved.gold else "not an article"
            if message not in browser.panel.inner_text() or browser.highlights:
                misjudged.append(saved.name)
        elif report["status"] != "ok":
            misjudged.append(saved.name)
        else:
            painted = squash("".join(browser.sentence_marks))
            placement = check_placement(browser, report)
            found += placement.found
            missed += [(saved.name, text) for text in placement.missed]
            wrong += [(saved.name, *fault) for fault in placement.wrong]
            flagged = [s["text"] for s in report["sentences"] if s["flagged"] and s["text"] not in placement.missed]
            if painted != squash("".join(flagged)):
                wrong.append((saved.name, "the marks are not the flagged sentences"))

    print(f"{found} of {found + len(missed)} sentences found, {len(wrong)} misplaced, {len(misjudged)} pages misjudged")
    print(f"Articles that need a click: {undeclared}")
    assert (wrong, misjudged) == ([], [])
    assert len(undeclared) <= MAX_UNDECLARED
    assert found >= MIN_FOUND_SHARE * (found + len(missed)), missed
