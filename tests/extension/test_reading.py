"""The whole path: a click, the real server and models, and what the reader then sees."""

import pytest
from playwright.sync_api import expect

from .base import page_source, write_extension

STANCE_WORDS = {"left": "Leans left", "right": "Leans right", "mixed": "Argues both ways", "none": "No side found"}


@pytest.fixture
def reader(browser, live_server):
    browser.configure(live_server.port, live_server.token)
    return browser


def flagged(report):
    """Each mark's text and its shaded words."""
    lines = [(report["title"], report["headline"]), *((report["text"], each) for each in report["sentences"])]
    return {
        line["text"]: [text[word["start"] : word["end"]] for word in line["words"]]
        for text, line in lines
        if line["flagged"] and line["voice"] == "writer"
    }


def test_a_click_shows_the_servers_report_and_another_removes_it(reader, live_server):
    reader.configure(live_server.port, "")
    write_extension(reader.folder, live_server.home, live_server.port)
    page = reader.open(page_source("column"))
    markup = page.evaluate("document.head.outerHTML + document.body.outerHTML")
    report = reader.analyze()

    assert reader.sentence_marks == list(flagged(report))
    assert any("cowardly allies" in mark for mark in reader.sentence_marks)
    assert not any("two public hearings" in mark for mark in reader.sentence_marks)
    words = [word for words in flagged(report).values() for word in words]
    painted = [text for name, texts in reader.highlights.items() if name.startswith("words") for text in texts]
    assert sorted(" ".join(text.split()) for text in painted) == sorted(words)
    assert page.evaluate("document.head.outerHTML + document.body.outerHTML") == markup
    reader.wait_for(lambda: reader.badge == str(len(flagged(report))))

    assert report["topics"]
    for topic, shown in zip(report["topics"], reader.panel.locator(".topic").all_inner_texts(), strict=True):
        assert all(part in shown for part in (topic["name"], topic["left"], topic["right"]))
        assert STANCE_WORDS[topic["stance"]] in shown

    reader.click_icon()
    expect(reader.panel).to_have_count(0)
    assert reader.highlights == {}
    reader.wait_for(lambda: reader.badge == "")


def test_sensitivity_is_applied_and_remembered(reader):
    reader.open(page_source("column"))
    assert reader.analyze()["sensitivity"] == "balanced"
    choice = reader.panel.get_by_role("button", name="Cautious")
    choice.click()
    expect(choice).to_have_attribute("aria-pressed", "true")
    expect(choice).to_be_focused()
    cautious = reader.wait_for(lambda: reader.report["sensitivity"] == "cautious" and reader.report)
    assert reader.sentence_marks == list(flagged(cautious))

    reader.open(page_source("column"))
    assert reader.analyze()["sensitivity"] == "cautious"


def test_another_language_is_named(reader):
    paragraph = (
        "<p>Der Stadtrat stimmt am Dienstag über einen Antrag ab, mit dem der örtliche Mindestlohn erhöht werden soll. "
        "Die Erhöhung würde über drei Jahre verteilt, und sie ist nicht nur bei den Händlern der Stadt umstritten.</p>"
    )
    reader.open(f"<article><h1>Der Mindestlohn</h1>{paragraph * 4}</article>")
    assert reader.analyze()["status"] == "unsupported_language"
    expect(reader.panel).to_contain_text("not in English")
    assert reader.highlights == {}


def test_a_page_of_links_is_not_an_article(reader):
    reader.open("".join(f"<h2><a href='/{n}'>The council meets again in week {n}</a></h2>" for n in range(30)))
    assert reader.analyze()["status"] == "not_article"
    expect(reader.panel).to_contain_text("not an article")
    assert reader.highlights == {}
