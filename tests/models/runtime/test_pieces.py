import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_models.hierbias.aggregator import needed, windows
from prism_models.runtime.encoder import equal_width_batches, load_tokenizer, padded
from prism_models.runtime.memo import Memo
from prism_models.runtime.store import model_folder
from prism_models.runtime.wording import MAX_TOKENS, sentence_pieces, word_spans


@pytest.fixture(scope="module")
def tokenizer():
    return load_tokenizer(model_folder("hierbias") / "tokenizer.json")


@given(
    st.lists(st.sampled_from(["GOP", "Democrats", "<s>", "😀", "so\u00adft", "’", " ", "-"]) | st.text(), max_size=90)
)
def test_every_word_of_a_sentence_reaches_the_encoder(tokenizer, parts):
    sentence = "".join(parts)
    pieces = sentence_pieces(tokenizer, sentence)
    assert all(len(piece.ids) == len(piece.words) <= MAX_TOKENS and piece.ids.count(0) == 1 for piece in pieces)
    assert {word for piece in pieces for word in piece.words} - {-1} == set(range(len(word_spans(sentence))))


@given(st.integers(1, 100), st.integers(1, 16))
def test_windows_answer_for_each_sentence_once(count, context):
    numbers = list(range(count))
    assert [n for read, own in windows(count, context) for n in numbers[read][own]] == numbers
    assert max(len(numbers[read]) for read, _ in windows(count, context)) == min(count, context)


@given(st.integers(8, 100), st.integers(0, 20))
def test_the_first_marks_wait_for_at_most_three_later_sentences(answered, later):
    assert answered <= needed(answered + later, answered) <= answered + min(later, 3)


@given(st.lists(st.integers(1, 200)))
def test_batches_hold_each_sequence_once_within_the_budget(lengths):
    batches = equal_width_batches(lengths, 300)
    assert sorted(index for batch in batches for index in batch) == [*range(len(lengths))]
    for batch in batches:
        (width,) = {padded(lengths[index]) for index in batch}
        assert len(batch) == 1 or len(batch) * width <= 300


def test_a_vector_does_not_depend_on_the_rest_of_its_batch(analyzer):
    texts = [" ".join(["The council met on Tuesday."] * count) for count in range(1, 20)]
    assert analyzer.embedder.embed(texts).tolist() == [analyzer.embedder.embed([text])[0].tolist() for text in texts]


def test_the_memo_computes_once_and_forgets_the_oldest():
    asked = []
    memo = Memo(lambda keys: asked.extend(keys) or [key.upper() for key in keys], size=2)
    assert memo(["a", "b", "a", "c"]) == ["A", "B", "A", "C"]
    assert memo(["c", "a"]) == ["C", "A"]
    assert asked == ["a", "b", "c", "a"]
