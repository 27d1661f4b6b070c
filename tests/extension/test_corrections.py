"""A mark that the reader rejects, against the real server."""

from prism_local.userdata.corrections import stored_corrections

from .base import ROOT, page_source
from .test_flows import LOADED

COLUMN = page_source("column")


def open_card(reader, html=COLUMN):
    reader.open(html)
    reader.analyze()
    reader.hover_over(LOADED)
    reader.wait_for(lambda: reader.has(".card"))


def labels():
    return [each.label for each in stored_corrections()]


def test_a_verdict_is_stored_outlasts_a_reload_and_can_be_taken_back(either, analyzer):
    open_card(either)
    marks = len(either.sentence_marks)
    assert "Saves this sentence and those around it on this computer." in either.text(".card")
    either.evaluate(f"() => {ROOT}.querySelector('.card .action').click()")
    either.pause(0.5)
    assert labels() == []

    either.press(".card .action")
    either.wait_for_text("you disagree")
    [stored] = stored_corrections()
    assert (stored.text, stored.label, stored.model_type) == (LOADED, "none", "loaded_language")
    assert stored.after[0].startswith("The finance committee") and stored.model_version == analyzer.versions["hierbias"]

    open_card(either, COLUMN.replace("two public hearings", "three public hearings"))  # It was edited meanwhile.
    assert [" ".join(each.split()) for each in either.highlights["disputed"]] == [LOADED]
    either.wait_for(lambda: int(either.badge or 0) == len(either.sentence_marks) - 1)
    either.press(".others .framing")
    either.wait_for_text("as framing, in place of “not biased”", ".card")
    assert labels() == ["framing"]

    either.wait_for_text("Restore the mark", ".card .action")
    either.press(".card .action")
    either.wait_for(lambda: "disputed" not in either.highlights)
    assert labels() == []
    open_card(either)
    assert "disputed" not in either.highlights and len(either.sentence_marks) == marks


def test_a_headline_can_be_rejected_too(browser, server):
    headline = "Cowardly, corrupt mayor peddles idiotic lies in disgraceful betrayal"
    html = COLUMN.replace("Alder Falls should raise its minimum wage", headline)
    browser.configure(server.port, server.token)
    browser.open(html)
    browser.analyze()
    browser.hover_over(headline)
    browser.press(".card .action")
    browser.wait_for_text("you disagree")
    [stored] = stored_corrections()
    assert (stored.text, stored.headline, stored.model_voice) == (headline, True, "writer")
    assert not stored.before and stored.after[0].startswith("The town council")
    browser.open(html)
    browser.analyze()
    assert browser.highlights["disputed"] == [headline]


def test_a_double_click_or_a_held_key_counts_once(browser, server):
    browser.configure(server.port, server.token)
    open_card(browser)
    mouse, keyboard = browser.page.mouse, browser.page.keyboard
    browser.press(".card .action")
    browser.wait_for_text("you disagree")
    mouse.down(click_count=2)
    mouse.up(click_count=2)
    browser.pause(0.5)
    assert labels() == ["none"]

    browser.card.get_by_role("button", name="Restore the mark").focus()
    keyboard.down("Enter")
    browser.wait_for_text("I disagree", ".card")
    keyboard.down("Enter")
    browser.pause(0.5)
    keyboard.up("Enter")
    assert labels() == []


def test_a_stale_tab_does_not_overwrite_a_verdict(browser, server):
    browser.configure(server.port, server.token)
    open_card(browser)
    model = {"model_type": "loaded_language", "model_bias": 0.9, "model_version": "1"}
    server.call("POST", "/v1/corrections", {"text": LOADED, "label": "framing", **model})
    browser.press(".card .action")
    browser.wait_for_text("Saved on this computer as framing.", ".card")
    assert labels() == ["framing"]
