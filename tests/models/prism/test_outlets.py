import pytest

from prism_models.prism.outlets import anonymous


@pytest.mark.parametrize(
    "line",
    [
        "Fox News",
        "By Ann Lee and Bo Chan",
        "© 2020 The Riverton Ledger",
        "Copyright 2019 NPR. All rights reserved.",
        "The Associated Press contributed to this report.",
        "Sign up for our daily newsletter.",
    ],
)
def test_names_bylines_and_footers_vanish(line):
    assert anonymous(line) == ""


@pytest.mark.parametrize(
    "sentence",
    [
        "Lax laws contributed to this tragedy.",
        "By any measure, the law has failed.",
        "Copyright terms are far too long.",
        "Support for the bill has grown.",
    ],
)
def test_prose_that_resembles_them_stays(sentence):
    assert anonymous(sentence) == sentence


def test_a_sentence_reads_the_same_whichever_outlet_it_names():
    assert anonymous("WASHINGTON (AP) — He told CNN that it passed.") == anonymous("He told Fox News that it passed.")
