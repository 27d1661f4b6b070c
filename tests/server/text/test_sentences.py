import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_local.text.passages import split_passages
from prism_local.text.quotes import quoted_characters
from prism_local.text.sentences import MAX_SENTENCE_CHARS, split_sentences
from prism_models.prism.outlets import anonymous

PROSE = st.lists(
    st.sampled_from(
        ["Mr.", "U.S.", "The", "vote", "😀", ".", "?", '"', "“", "’", " ", "\n", "\r\n", "\n\n", "\xa0", "3.5"]
    )
    | st.text(max_size=4),
    max_size=40,
).map("".join)


def sentences(text):
    return [" ".join(text[start:end].split()) for start, end, _ in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Sen. Ortiz, D-Calif., met Dr. J. R. Vale at 9 a.m. Tuesday.", "It went well."],
        ["They left the U.S.", "The U.S. Senate stayed."],
        ["“Is it over?” she asked.", "“No.”", "He left."],
        ["Prices rose 3.5 percent in Jan. 2020.", "Roe v. Wade was not mentioned!"],
        ["1. Read the bill.", "Then vote."],
    ],
)
def test_abbreviations_and_quotations(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_headline_is_its_own_sentence():
    assert sentences("Council votes\nThe vote was close.") == ["Council votes", "The vote was close."]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_hard_wrapped_text_splits_as_the_clean_text_does(newline):
    paragraphs = ["The council of Little Harrow met on Tuesday and voted on the plan. It passed by a single vote."] * 2
    wrapped = (newline * 2).join(newline.join(textwrap.wrap(paragraph, 22)) for paragraph in paragraphs)
    assert sentences(wrapped) == sentences("\n\n".join(paragraphs))
    assert [segment.paragraph for segment in split_sentences(wrapped)] == [0, 0, 1, 1]


@pytest.mark.parametrize("unit", ["word ", "x", ". ", "\n", "…"])
def test_a_long_run_is_divided_and_nothing_is_lost(unit):
    text = "A " + unit * 20_000
    assert max(end - start for start, end, _ in split_sentences(text)) <= MAX_SENTENCE_CHARS
    assert "".join(sentences(text)).replace(" ", "") == "".join(text.split())


@given(PROSE)
def test_segments_and_passages_cover_the_text_once_and_in_order(text):
    segments = split_sentences(text)
    pieces = [text[start:end] for start, end, _ in segments]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    read = [
        index
        for passage in split_passages(text, segments, quoted_characters(text, segments))
        for index in passage.sentences
    ]
    assert read == ([index for index, piece in enumerate(pieces) if anonymous(piece)] or [*range(len(pieces))])
