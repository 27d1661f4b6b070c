import unicodedata
from dataclasses import replace

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_local.cli.terminal import render
from prism_local.report import Report, Sentence, Source, Span, TopicStance


def report(text="😀 A vile plan.", stance="right", score=0.5, voice="writer", words=((4, 8),)):
    spans = [Span(*word) for word in words]
    sentence = Sentence(text, 0, len(text), 0.91, True, "loaded_language", spans, voice == "quoted", voice, text)
    aside = replace(sentence, flagged=False, in_article=False)
    topic = TopicStance("t", text, "Raise it.", "Leave it.", 0.8, score, stance, [0], None if stance == "none" else 0)
    sentences, sources = [sentence, aside, aside], [Source(text, True, [0])]
    return Report("ok", text, {}, text, sentences=sentences, topics=[topic], headline=sentence, sources=sources)


def test_it_reads_without_colour():
    shown = click.unstyle(render(report(), 80))
    for part in (
        "1 of 1",
        "Headline: Loaded language, 91%",
        "[1] Loaded language, 91%",
        "leans right",
        "Raise it.",
        "|----O",
        "Argued most plainly in:\n      [1] 😀 A vile plan.",
        "[2-3] 😀 A vile plan. …",
    ):
        assert part in shown


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ([], "Why: The writer passes judgement, where"),
        ([(4, 8)], "Why: The writer passes judgement with “vile”, where"),
        ([(2, 3), (4, 8), (9, 13)], "Why: The writer passes judgement with “A”, “vile” and “plan”, where"),
    ],
)
def test_the_reason_is_a_sentence_that_uses_the_words(words, reason):
    assert reason in render(report(words=words), 100)


@pytest.mark.parametrize("voice", ["quoted", "reported"])
def test_others_bias_is_shown_only_when_asked_for(voice):
    assert "0 of 1" in (shown := render(report(voice=voice), 100)) and "likely" not in shown and "2 more" in shown
    assert render(report(voice=voice), 100, quoted=True).count(f"likely biased, in {voice} words") == 2


def test_arguing_both_ways_lies_at_the_centre():
    assert "left ----------O---------- right\n" in render(report(stance="mixed", score=0.6), 80)


def test_each_kind_of_nothing_has_its_own_message():
    assert "no side found" in render(report(stance="none"), 80)
    assert "no topic" in render(Report("ok", "Hello.", {}), 80)
    assert "No source was found" in render(Report("ok", "Hello.", {}), 80)
    assert "not look like an article" in render(Report("not_article", "", {}), 80)
    assert "not in English" in render(Report("unsupported_language", "Hallo.", {}), 80)


@given(st.text(st.sampled_from("ab \n\r\x07\x08\x1b\x9b\u202e]0;")), st.floats(-1, 1))
def test_control_characters_never_reach_the_terminal(text, score):
    shown = click.unstyle(render(report(text, score=score, voice="quoted"), 60, quoted=True))
    assert not [c for c in shown if c != "\n" and unicodedata.category(c) in ("Cc", "Cf")]
    assert max(map(len, shown.splitlines())) <= 60
