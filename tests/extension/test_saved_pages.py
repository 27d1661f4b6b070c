"""Fifty publishers' pages, with the network blocked and the real server. Run with `-s` to see the figures."""

from support.pages import load_pages

from .placement import check_placement, squash

MIN_FOUND_SHARE = 0.98


def test_saved_pages(reader, shared_data):
    found, missed, wrong, misjudged = 0, [], [], []
    for saved in load_pages(shared_data / "pages"):
        reader.open(saved.html, saved.url)
        report = reader.analyze()
        assert report, f"{saved.name}: {reader.panel.inner_text()}"
        if not saved.is_english_article:
            message = "not in English" if saved.gold else "not an article"
            if message not in reader.panel.inner_text() or reader.highlights:
                misjudged.append(saved.name)
        elif report["status"] != "ok":
            misjudged.append(saved.name)
        else:
            painted = squash("".join(reader.sentence_marks))
            placement = check_placement(reader, report)
            found += placement.found
            missed += [(saved.name, text) for text in placement.missed]
            wrong += [(saved.name, *fault) for fault in placement.wrong]
            flagged = [s["text"] for s in report["sentences"] if s["flagged"] and s["text"] not in placement.missed]
            if painted != squash("".join(flagged)):
                wrong.append((saved.name, "the marks are not the flagged sentences"))

    print(f"{found} of {found + len(missed)} sentences found, {len(wrong)} misplaced, {len(misjudged)} pages misjudged")
    assert (wrong, misjudged) == ([], [])
    assert found >= MIN_FOUND_SHARE * (found + len(missed)), missed
