"""Publishers' pages, with the network blocked and the real extraction. Run with `-s` to see the figures."""

import os
from statistics import mean

from prism_local.language import is_foreign
from support.pages import load_pages

from .placement import boxes, check_placement, on_screen, scroll_to_article, squash

MIN_FOUND_SHARE = 0.98
MAX_UNDECLARED = 1
"""Articles that need a click, as they do not show themselves to be published."""
MIN_HEADLINE_SHARE, MIN_COVERED_SHARE = 0.9, 0.8
STEP = 1 if os.environ.get("ALL_PAGES") else 3
"""All fifty take over a minute."""


def test_saved_pages(browser, script, shared_data):
    def flag_every_fifth(request):
        """The models would take most of the time, and have no part in placing marks."""
        status, report = script.analyze(request)
        for sentence in report["sentences"][::5]:
            sentence |= {"flagged": True, "type": "framing"}
        return status, report | ({"status": "unsupported_language"} if is_foreign(report["text"]) else {})

    script.answer = flag_every_fifth
    found, missed, wrong, misjudged, undeclared, headlines, covered = 0, [], [], [], [], {}, {}
    for saved in load_pages(shared_data / "pages")[::STEP]:
        browser.open(saved.html, saved.url)
        scroll_to_article(browser, saved)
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
            opening, places = browser.first_report, boxes(browser, report)
            if not boxes(browser, opening).items() <= places.items():
                wrong.append((saved.name, "a sentence of the first screen moves"))
            headlines[saved.name] = -1 in places
            covered[saved.name] = len(opening["sentences"]) >= on_screen(browser, report)

    print(f"{found} of {found + len(missed)} sentences found, {len(wrong)} misplaced, {len(misjudged)} pages misjudged")
    print(f"Articles that need a click: {undeclared}")
    for name, results in {"Headlines found": headlines, "First screens in the first answer": covered}.items():
        print(
            f"{name}: {sum(results.values())} of {len(results)}, not", [page for page in results if not results[page]]
        )
    assert mean(headlines.values()) >= MIN_HEADLINE_SHARE and mean(covered.values()) >= MIN_COVERED_SHARE
    assert (wrong, misjudged) == ([], [])
    assert len(undeclared) <= MAX_UNDECLARED
    assert found >= MIN_FOUND_SHARE * (found + len(missed)), missed
