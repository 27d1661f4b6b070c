import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_local.text.passages import split_passages
from prism_local.text.sentences import MAX_SENTENCE_CHARS, split_sentences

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
        ["Parts are made in the U.S.", "Officials expect a rise.", "It has a plant in the U.K.", "Workers there know."],
        ["Polls close at 8 p.m.", "Results come later.", "He moved to Washington, D.C.", "A friend followed."],
        ["She served in the U.S. Marines and the U.S. Congress before the U.S. Virgin Islands hired her."],
        ["The U.S. Centers for Disease Control opens at 9 a.m. Mondays and asks J. A. Vale to speak."],
        ["U.S. Officials Expect Prices to Rise"],
    ],
)
def test_abbreviations_and_quotations(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["The mill shuts in October.", "About 300 work there.", 'He called it "very weak".', "Talks begin on Monday."],
        ["It shut in 2020.", "A buyer came.", "Why?", "I cannot say.", "NATO has no view."],
        ["She left.", '"We won," he said.', '"It is over."', "Nobody cheered.", "“Go home.”", "They did."],
        ["Mr.Vale of St.Louis has a Ph.D and left the U.S.A. for the U.S.Virgin Islands."],
        ["See Gazette.Com, www.Gazette.example/a?Page=2, Ada.Marlow@example.org, an L.A lawyer...Or Math.Round(2.5)."],
    ],
)
def test_a_missing_space_after_a_stop(expected):
    assert sentences("".join(expected)) == expected


@pytest.mark.parametrize(
    "lines",
    [
        ["Council votes", "The vote was close."],
        ["Council closes the north ferry pier for nine months", "The vote was close."],
        [
            "Council closes the north ferry pier",
            "High schools will start later in May",
            "Mill to shut after ninety years",
        ],
        ["Dear Sam,", "The vote was close."],
    ],
)
def test_a_headline_is_its_own_sentence(lines):
    assert sentences("\n".join(lines)) == lines


@pytest.mark.parametrize(
    "wrapped",
    [
        "The mayor pushed through the pier scheme of Governor\nAda Marlow over the pleas of Senator Reyes and his\n"
        "Republican members.",
        "The mayor pushed the scheme through in the teeth of the\nRepublican opposition.",
        "The scheme will cost more than the town can pay,\nMarlow said.",
    ],
)
def test_a_wrapped_line_may_start_with_a_name(wrapped):
    assert sentences(f"{wrapped} It passed.") == [wrapped.replace("\n", " "), "It passed."]


def test_a_short_line_ends_a_paragraph_of_wrapped_text():
    paragraph = textwrap.fill("The council of Little Harrow met on Tuesday and voted on the plan for the old pier.", 36)
    text = f"Council votes\n{paragraph}\n{paragraph}"
    assert [segment.paragraph for segment in split_sentences(text)] == [0, 1, 2]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_hard_wrapped_text_splits_as_the_clean_text_does(newline):
    paragraphs = ["The council of Little Harrow met on Tuesday and voted on the plan. It passed by a single vote."] * 2
    wrapped = (newline * 2).join(newline.join(textwrap.wrap(paragraph, 22)) for paragraph in paragraphs)
    assert sentences(wrapped) == sentences("\n\n".join(paragraphs))
    assert [segment.paragraph for segment in split_sentences(wrapped)] == [0, 0, 1, 1]


@pytest.mark.parametrize("unit", ["word ", "x", ". ", "\n", "…", "a.b"])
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
    assert [index for passage in split_passages(segments) for index in passage] == [*range(len(pieces))]
