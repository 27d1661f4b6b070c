import unicodedata

import click
from hypothesis import given
from hypothesis import strategies as st

from prism_local.cli.terminal import render
from prism_local.report import Report, Sentence, Span, Summary, TopicStance


def report(text="😀 A vile plan.", stance="right", score=0.5):
    sentence = Sentence(text, 0, len(text), 0.91, True, "loaded_language", [Span(4, 8)], True)
    topic = TopicStance("t", text, "Raise it.", "Leave it.", 0.8, score, stance, [0])
    return Report("ok", text, {}, text, sentences=[sentence], topics=[topic], summary=Summary(1, 1, 0.0, score))


def test_it_reads_without_colour():
    shown = click.unstyle(render(report(), 80))
    for part in (
        "1 of 1",
        "Loaded language, 91%",
        "in a quotation",
        "Words: vile",
        "leans right",
        "Raise it.",
        "|----O",
    ):
        assert part in shown


def test_arguing_both_ways_lies_at_the_centre():
    assert "left ----------O---------- right\n" in render(report(stance="mixed", score=0.6), 80)


def test_each_kind_of_nothing_has_its_own_message():
    assert "takes no side" in render(report(stance="none"), 80)
    assert "no topic" in render(Report("ok", "Hello.", {}), 80)
    assert "not look like an article" in render(Report("not_article", "", {}), 80)
    assert "not in English" in render(Report("unsupported_language", "Hallo.", {}), 80)


@given(st.text(st.sampled_from("ab \n\r\x07\x08\x1b\x9b\u202e]0;")), st.floats(-1, 1))
def test_control_characters_never_reach_the_terminal(text, score):
    shown = click.unstyle(render(report(text, score=score), 60))
    assert not [c for c in shown if c != "\n" and unicodedata.category(c) in ("Cc", "Cf")]
    assert max(map(len, shown.splitlines())) <= 60
