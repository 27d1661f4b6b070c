import pytest

from prism_local.text.document import Document


def quoted(text):
    document = Document.split(text)
    return [document.quoted_share(start, end) >= 0.5 for start, end, _ in document.segments]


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


def test_a_quotation_opens_where_the_space_before_it_is_missing():
    text = 'He was glad, he said."We won the vote fair and square."The count ended at noon.'
    inside = Document.split(text).quoted
    assert "".join(c for c, within in zip(text, inside, strict=True) if within) == '"We won the vote fair and square."'


def test_a_sentence_within_a_quotation_is_read_with_its_marks():
    lines = Document.split("She said: “It is a sham. They don’t care. Nobody does.” It passed.").lines
    assert [line.text for line in lines] == [
        'She said: “It is a sham."',
        '"They don’t care."',
        '"Nobody does.”',
        "It passed.",
    ]
