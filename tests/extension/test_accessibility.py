"""axe-core on everything that we draw, light and dark."""

import pytest

from prism_local.report import Source, TopicStance

from .base import node_module, page_source

FACTS = {"date": None, "outlet_name": "Gazette", "rating": None, "side": "none", "topics": []}
PERSPECTIVES = [
    {"title": "A link", "url": "https://gazette.test/a", "excerpt": "The council met.", **FACTS},
    {"title": "No link", "url": "javascript:alert(1)", "excerpt": "<b>It met.</b>", **FACTS},
]


def violations(frame, selector=None):
    frame.evaluate(node_module("axe-core/axe.min.js").read_text())
    run = "async (selector) => (await axe.run(selector ?? document, {iframes: false})).violations"
    return [(each["id"], [node["html"] for node in each["nodes"]]) for each in frame.evaluate(run, selector)]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_panel_the_card_and_the_settings_pass_axe(browser, script, scheme):
    script.marks = [("absurd scare", "loaded_language"), ("job-killing", "framing", "quoted", "Ada Quill")]
    script.topics = [TopicStance("wage", "Minimum wage", "Raise it.", "Leave it.", 0.8, -0.6, "left", [5], 5)]
    script.sources = [Source("Ada Quill", True, [8]), Source("Insiders", False, [10])]
    found = {"perspectives": PERSPECTIVES, "library_size": 2, "report": "/compare?story=1"}
    script.other_answers["/v1/library/perspectives"] = found
    page = browser.open(page_source("column"))
    page.emulate_media(color_scheme=scheme)
    browser.analyze()
    browser.press("#quoted")
    browser.press(".voices h2 button")
    browser.press(".library [aria-expanded]")
    assert browser.wait_for(lambda: browser.in_perspectives("() => [...document.links].map(String)")) == [
        "https://gazette.test/a"
    ]
    browser.hover_over(browser.sentence_marks[0])
    browser.press(".card .action")
    browser.wait_for_text("you disagree")
    assert violations(page, "#prism-local-host") == []
    assert violations(page.frames[1], "main") == []

    script.health["api"] = 2
    page = browser.open(page_source("column"))
    page.emulate_media(color_scheme=scheme)
    browser.analyze()
    assert violations(page, "#prism-local-host") == []

    settings = browser.open_settings()
    settings.emulate_media(color_scheme=scheme)
    browser.wait_for_text("different version", "#connection")
    assert violations(settings) == []
