"""Whose words and whose bias, with the real models."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_local.marks.names import Mention, Names
from prism_local.marks.words import GRAMMAR_WORDS, phrases
from prism_models.runtime.wording import word_spans

LEAD = "The state Senate passed the transport budget on Tuesday by a vote of 22 to 13."
RANT = "This reckless, idiotic scheme is a disgraceful betrayal by corrupt cowards"


def shaded(text, sentence):
    return [text[word.start : word.end] for word in sentence.words]


def test_a_quoted_rant_is_the_speakers_and_is_not_marked(analyzer):
    report = analyzer.analyze(f"{LEAD}\n\n“{RANT},” Sen. Maria Okafor said.")
    rant = report.sentences[1]
    assert (rant.flagged, rant.voice, rant.speaker, rant.marked) == (True, "quoted", "Maria Okafor", False)
    assert (report.summary.flagged, report.summary.marked) == (1, 0)


def test_a_loaded_verb_of_saying_is_the_writers(analyzer):
    text = f"{LEAD}\n\nJones gushed that the plan was perfect."
    sentence = analyzer.sentences(text, "sensitive")[1]
    assert sentence.marked and "gushed" in shaded(text, sentence)


def test_a_block_quotation_needs_no_marks(analyzer):
    text = f"{LEAD} Sen. Maria Okafor wrote:\n\n{RANT}."
    last = analyzer.analyze(text, quotations=[(text.index(RANT), len(text))]).sentences[-1]
    assert (last.flagged, last.voice, last.speaker) == (True, "quoted", "Maria Okafor")


def test_sources_gather_a_speakers_pronouns_and_titles(analyzer):
    report = analyzer.analyze(
        f"{LEAD}\n\nSen. Maria Okafor said that the budget would repair 40 bridges. “We have waited ten years for "
        "this,” she said.\n\nOfficials said that the work would begin in May.\n\n"
        "The senator said that tolls would not rise."
    )
    heard = [(source.name, source.named, source.sentences) for source in report.sources]
    assert heard == [("Maria Okafor", True, [1, 2, 4]), ("officials", False, [3])]


def test_weak_sourcing_needs_a_contested_claim(analyzer):
    text = (
        f"{LEAD} Officials said that the road would reopen at noon.\n\n"
        "Insiders say that the governor has privately lost control of her cabinet and is hiding it from voters."
    )
    assert [sentence.type for sentence in analyzer.sentences(text)] == [None, None, "source_restriction"]


def test_teasers_and_appeals_count_for_nothing(analyzer):
    report = analyzer.analyze(
        f"{LEAD} It now goes to the governor.\n\nREAD MORE: Corrupt mayor humiliated in idiotic meltdown\n\n"
        "The budget sets aside $400 million for bridges. Work is to begin in May.\n\n"
        "Help us fight the lying, corrupt media by donating today. Sign up for our free newsletter."
    )
    assert [sentence.in_article for sentence in report.sentences] == [True, True, False, True, True, False, False]
    assert report.summary.flagged == 0


def test_the_headline_is_marked_with_offsets_in_the_title(analyzer):
    title = " 😀 Corrupt senators ram through idiotic budget"
    headline = analyzer.analyze(LEAD, title=title).headline
    assert headline.marked and title[headline.start : headline.end] == headline.text
    assert "idiotic" in " ".join(shaded(title, headline))
    assert not analyzer.analyze(LEAD, title="Senate passes transport budget").headline.flagged
    assert analyzer.analyze(LEAD).headline is None


@pytest.mark.parametrize(
    ("phrase", "mention"),
    [
        ("Okafor", Mention("person", "Maria Okafor")),
        ("a spokesman, Tom Ray,", Mention("person", "Tom Ray")),
        ("The Justice Department", Mention("body", "Justice Department")),
        ("people familiar with the matter", Mention("unnamed", "people familiar with the matter")),
        ("the Committee to Protect Journalists", Mention("body", "Committee to Protect Journalists")),
        ("the senator", Mention("known", "senator")),
        ("She", Mention("pronoun", "she")),
        ("40 percent", None),
    ],
)
def test_a_source_is_read_as_a_name_a_pronoun_or_a_description(phrase, mention):
    names = Names("Sen. Maria Okafor spoke, and a spokesman, Tom Ray, agreed. Both Ray and Okafor left.")
    assert names.mention(phrase) == mention


@given(st.lists(st.sampled_from(["of", "and", "the", "vile", "job-killing", "didn't", "“sham”", "😀", "—"])), st.data())
def test_shaded_phrases_are_whole_meaningful_words(words, data):
    sentence = " ".join(words)
    chosen = [data.draw(st.booleans()) for _ in word_spans(sentence)]
    for start, end in phrases(sentence, chosen):
        assert sentence[start - 1 : start] in ("", " ", "“") and sentence[end : end + 1] in ("", " ", "”")
        assert GRAMMAR_WORDS.isdisjoint({sentence[start:end].split()[0], sentence[start:end].split()[-1]})
