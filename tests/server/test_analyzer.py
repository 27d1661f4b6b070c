import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prism_local import Analyzer, InputError
from prism_local.analyzer import SENSITIVITIES
from prism_local.errors import TooLargeError
from prism_local.text import document
from prism_local.text.document import MAX_SENTENCES, MAX_TEXT_CHARS
from prism_models.pack import Pack, Topic
from prism_models.runtime.memo import clear_memos

LOADED = "The corrupt mayor rammed through her disastrous, idiotic scheme to please her greedy cronies."
PLAIN = "The council will meet again on Tuesday at 7 p.m."
GUNS_LEFT = (
    "We should require a background check for every gun sale. Stricter gun laws save lives, and no one needs an "
    "assault rifle to protect a home."
)
TAXES_RIGHT = (
    "Taxes are too high. Cutting them would let families keep what they earn and give businesses a reason to invest "
    "and hire."
)


def sides(topics):
    return {topic.stance for topic in topics} - {"none"}


def test_a_loaded_sentence_is_marked_with_its_words(analyzer):
    report = analyzer.analyze(f"😀 {PLAIN}\n\n{LOADED}")
    plain, loaded = report.sentences
    assert (plain.flagged, plain.type, plain.words) == (False, None, [])
    assert (loaded.flagged, loaded.type, loaded.quoted) == (True, "loaded_language", False)
    assert "idiotic" in " ".join(report.text[word.start : word.end] for word in loaded.words)
    assert report.summary.biased_share == 0.5


def test_a_quotation_stays_flagged_and_out_of_the_summary(analyzer):
    report = analyzer.analyze(f"{PLAIN}\n\n“{LOADED[:-1]},” her opponent said.", sensitivity="sensitive")
    assert report.sentences[1].flagged and report.sentences[1].quoted
    assert (report.summary.flagged, report.summary.biased_share) == (1, 0.0)


def test_sensitivities_nest(analyzer):
    thresholds = [analyzer.second_reading.calibration.thresholds[name] for name in SENSITIVITIES]
    assert thresholds == sorted(set(thresholds), reverse=True)
    for name, threshold in zip(SENSITIVITIES, thresholds, strict=True):
        assert all(s.flagged == (s.bias >= threshold) for s in analyzer.sentences(f"{GUNS_LEFT} {LOADED}", name))


def test_two_thousand_sentences_are_read_to_the_end(analyzer):
    sentences = analyzer.sentences(f"{PLAIN}\n\n" * 1999 + LOADED)
    assert [index for index, sentence in enumerate(sentences) if sentence.flagged] == [1999]


def test_the_end_of_a_very_long_sentence_is_read(analyzer):
    start = "The rota lists " + ", ".join(f"item {number}" for number in range(80))
    (sentence,) = analyzer.sentences(f"{start}, and t{LOADED[1:]}")
    assert sentence.flagged and sentence.words[-1].start > len(start)


def test_each_topic_gets_its_own_side_and_evidence(analyzer):
    report = analyzer.analyze(f"{GUNS_LEFT}\n\n{TAXES_RIGHT}")
    left, right = (next(topic for topic in report.topics if topic.stance == side) for side in ("left", "right"))
    assert "gun" in left.name.lower() and left.score < 0 and left.evidence == [0, 1]
    assert "tax" in right.name.lower() and right.score > 0 and right.evidence == [2, 3]


def test_reporting_a_view_is_not_holding_it(analyzer):
    topics, _ = analyzer.stance(f"“{GUNS_LEFT}”\n\nThe senator spoke at a hearing on the gun bill on Monday.")
    assert topics and not sides(topics)


def test_a_recipe_has_no_topic_and_no_lean(analyzer):
    assert analyzer.stance("Whisk the eggs with the sugar. Fold in the flour and bake for twenty minutes.") == (
        [],
        None,
    )


@pytest.mark.parametrize("footer", ["Copyright Fox News. All rights reserved.", "© The Guardian. Subscribe today."])
def test_a_footer_changes_no_side(analyzer, footer):
    topics, lean = analyzer.stance(f"{GUNS_LEFT}\n\n{footer}")
    assert sides(topics) == {"left"} and lean < 0


def test_typography_changes_no_score(analyzer):
    texts = ['Republicans call the plan "bold".', "Republicans call the  plan “bo\u00adld”."]
    assert len({analyzer.sentences(text)[0].bias for text in texts}) == 1


def test_a_report_seen_before_is_a_fresh_copy(analyzer):
    first = analyzer.analyze(GUNS_LEFT, url="https://one.example")
    expected = first.to_dict() | {"url": None}
    first.sentences.clear()
    assert analyzer.analyze(GUNS_LEFT).to_dict() == expected
    assert analyzer.analyze(GUNS_LEFT, stance=False).topics == []
    other = analyzer.with_pack(Pack("one", analyzer.pack.embedder, analyzer.pack.topics[:1]))
    assert other.analyze(GUNS_LEFT).models["pack"].startswith("one-")


def test_the_embedding_is_sparse_and_agrees_with_the_report(analyzer):
    text = f"{GUNS_LEFT}\n\n{TAXES_RIGHT}"
    embedding, topics, ids = analyzer.embed(text), analyzer.stance(text)[0], [t.id for t in analyzer.pack.topics]
    assert embedding.shape == (len(ids),) and 2 <= np.count_nonzero(embedding) <= 10
    assert [embedding[ids.index(t.id)] for t in topics] == pytest.approx([t.score for t in topics], abs=1e-3)
    assert np.count_nonzero(analyzer.embed(text, m=1)) == 1


@pytest.mark.parametrize("first", [1, 5, 17, 99])
def test_the_first_sentences_are_marked_as_in_the_whole_report(analyzer, first):
    text = "\n\n".join([PLAIN, LOADED, f"“{LOADED[:-1]},” Ann Lee said.", TAXES_RIGHT] * 7)
    whole, part = (analyzer.analyze(text, title="A vile scheme", stance=False, first=n) for n in (None, first))
    assert (part.headline, part.sentences, part.topics) == (whole.headline, whole.sentences[:first], [])


def test_texts_that_share_batches_get_the_reports_that_they_get_alone(analyzer):
    texts = [f"{PLAIN} {LOADED}", "", f"{GUNS_LEFT} So say I."]
    clear_memos()
    together = list(analyzer.analyze_many(texts))
    clear_memos()
    assert together[::2] == [analyzer.analyze(text) for text in texts[::2]] and together[1].status == "error"


def test_a_text_is_split_once_for_both_models(analyzer, monkeypatch):
    split, seen, text = document.split_sentences, [], f"Only this test says so. {GUNS_LEFT}"
    monkeypatch.setattr(document, "split_sentences", lambda text: seen.append(text) or split(text))
    assert analyzer.analyze(text).topics and analyzer.embed(text).any()
    assert seen.count(text) == 1


def test_a_pack_made_with_another_embedder_is_embedded_again(analyzer):
    guns = [topic for topic in analyzer.pack.topics if topic.id == "guns"]
    ours, other = (analyzer.with_pack(Pack("guns", name, guns)) for name in (analyzer.embedder.name, "another/model"))
    assert ours.stance(GUNS_LEFT)[0] and other.stance(GUNS_LEFT) == ours.stance(GUNS_LEFT)


def test_the_side_comes_from_the_packs_indicators(analyzer, tmp_path):
    guns = next(topic for topic in analyzer.pack.topics if topic.id == "guns")
    topic = Topic(guns.id, guns.name, left=guns.right, right=guns.left)
    (tmp_path / "pack.json").write_bytes(Pack("reversed", analyzer.pack.embedder, [topic]).to_bytes())
    assert sides(Analyzer(pack=tmp_path / "pack.json").stance(GUNS_LEFT)[0]) == {"right"}


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        (" \n", InputError, "empty"),
        (b"bytes", InputError, "string"),
        ("a\ud800", InputError, "surrogate"),
        ("a" * (MAX_TEXT_CHARS + 1), TooLargeError, "characters"),
        ("It is so. " * (MAX_SENTENCES + 1), TooLargeError, "sentences"),
        ("the \x01\x02\x03 " * 40_000, TooLargeError, "tokens"),
    ],
    ids=["empty", "bytes", "surrogate", "long", "many", "dense"],
)
def test_bad_text_is_refused_with_its_cause(analyzer, text, error, cause):
    with pytest.raises(error, match=cause):
        analyzer.analyze(text)


@settings(max_examples=30)
@given(st.text(max_size=30), st.text(max_size=30))
def test_offsets_index_the_text_as_given(analyzer, before, after):
    text = f"{before} {LOADED} {after}"
    report = json.loads(json.dumps(analyzer.analyze(text).to_dict(), allow_nan=False))
    assert report["text"] == text
    for sentence in report["sentences"]:
        assert text[sentence["start"] : sentence["end"]] == sentence["text"]
        assert all(sentence["start"] <= w["start"] < w["end"] <= sentence["end"] for w in sentence["words"])


def test_serving_never_imports_torch():
    script = "import sys, prism_local; prism_local.Analyzer().analyze('A test.'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
