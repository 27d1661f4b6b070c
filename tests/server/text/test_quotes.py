import pytest

from prism_local.text.quotes import is_quoted, quoted_characters
from prism_local.text.sentences import split_sentences


def quoted(text):
    segments = split_sentences(text)
    inside = quoted_characters(text, segments)
    return [is_quoted(text, inside, segment) for segment in segments]


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’", "«»"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<This plan is a disgrace,> he said. It passed.", [True, False]),
        ("She said: <It's a sham. They don't care. Nobody does.> The vote is on Monday.", [True, True, True, False]),
        ("<We were robbed.\n\n<They will pay for it,> he said.\n\nThe vote is on Monday.", [True, True, False]),
        (
            "<We were robbed.\n\nIt was a sham.\n\nThey will pay for it.>\n\nThe vote is on Monday.",
            [True] * 3 + [False],
        ),
        ("<The workers' pay is a scandal and an insult,> he said. It passed.", [True, False]),
        ("The so-called <reform> is a disgrace to everyone in the town.", [False]),
        ("<Fine,> said the mayor, whose reckless scheme has wrecked the town.", [False]),
        ("A stray <mark opens here. It never closes.\n\nThe vote is on Monday.", [False] * 3),
    ],
)
def test_quotations(marks, text, expected):
    assert quoted(text.replace("<", marks[0]).replace(">", marks[1])) == expected


def test_apostrophes_open_nothing():
    assert not any(
        quoted("In the '90s it was rock 'n' roll all night. The teachers' union didn't like the boys' band.")
    )


def test_a_quotation_inside_a_quotation():
    assert quoted("""She said: "He called the whole of it 'a joke'". It passed.""") == [True, False]
    assert quoted("“He called it ‘a sham’ and he was quite right about that,” she said. It passed.") == [True, False]


def test_a_short_quotation_counts_when_it_holds_the_biased_words():
    text = "The leader of the opposition on the council called the plan “a vile sham” on Monday."
    segments = split_sentences(text)
    inside, at = quoted_characters(text, segments), text.index("vile")
    assert is_quoted(text, inside, segments[0], [(at, at + 4)])
    assert not is_quoted(text, inside, segments[0], [(4, 10), (at, at + 4)])
