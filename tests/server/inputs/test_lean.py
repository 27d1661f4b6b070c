import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_local.errors import InputError
from prism_local.inputs.lean import SCALES, LeanColumn

THREE, FIVE = [-1, 0, 1], [-1, -0.5, 0, 0.5, 1]


def leans(cells, scale=None):
    return list(map(LeanColumn.judge(cells, scale).read, cells))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Left", " CENTRE ", "right"], THREE),
        (["liberal", "neutral", "conservative"], THREE),
        (["0", "1", "2"], THREE),
        ([1, 2.0, "3"], THREE),
        (["−1", "0", "+1"], THREE),
        (["1", "2", "3", "4", "5"], FIVE),
        (["0", "1", "2", "3", "4"], FIVE),
        (["-2", "-1", "0", "1", "2"], FIVE),
        (["-1,0", "-0,5", "0", "0.5", "1"], FIVE),
        (["left", "Lean Left", "center", "leans_right", "right"], FIVE),
        (["Left Bias", "left-center", "Least Biased", "Center-Right", "right-wing"], FIVE),
        (["far left", "left", "center", "right", "far-right"], FIVE),
        (["-2", "1"], [-1, 0.5]),
        (["2", "5"], [-0.5, 1]),
        (["left", "", None, "N/A", "Mixed"], [-1, None, None, None, None]),
    ],
)
def test_a_column_is_read_on_its_own_scale(cells, expected):
    assert leans(cells) == expected


@pytest.mark.parametrize("cells", [["0", "1"], ["1", "2"], ["1"], ["2", "3", "4"], ["0.2", "0.9"], ["(2)", "0", "2"]])
def test_an_ambiguous_column_asks_for_its_scale(cells):
    with pytest.raises(InputError, match="--lean-scale"):
        leans(cells)


@pytest.mark.parametrize(
    ("cells", "scale", "message"),
    [(["1", "7"], None, "none of the scales"), (["3"], "0..2", "outside"), (["sport"], None, "'sport'"),
     (["left right"], None, "'left right'"), (["not left"], None, "'not left'"), (["1e999"], None, "none of")],
)  # fmt: skip
def test_what_is_no_lean_is_named(cells, scale, message):
    with pytest.raises(InputError, match=message):
        leans(cells, scale)


@given(st.sampled_from(list(SCALES)), st.data())
def test_a_column_with_both_ends_needs_no_option(scale, data):
    low, high = SCALES[scale]
    cells = [low, high, *data.draw(st.lists(st.integers(low, high)))]
    assert leans(cells) == leans(cells, scale)
    assert leans(cells)[:2] == [-1, 1]


@given(st.lists(st.text(max_size=8) | st.floats().map(str), max_size=4))
def test_any_cell_gives_a_lean_in_range_or_a_message(cells):
    try:
        assert all(lean is None or -1 <= lean <= 1 for lean in leans(cells))
    except InputError as error:
        assert "lean" in str(error)


@pytest.mark.parametrize("cells", [["0", "1", "2"], ["1", "3", "5"], ["-1", "0", "1"], ["biased", "neutral"]])
def test_a_label_is_no_lean_until_the_user_says_so(cells):
    with pytest.raises(InputError, match="--lean-column=label"):
        LeanColumn.judge(cells, vague_name="label")


def test_a_label_of_0_and_1_is_offered_no_scale():
    with pytest.raises(InputError, match="whether a text is biased") as refusal:
        LeanColumn.judge(["0", "1"], vague_name="bias")
    assert "--lean" not in str(refusal.value)


def test_a_label_that_names_sides_or_has_a_scale_is_a_lean():
    assert LeanColumn.judge(["left", "neutral"], vague_name="label").read("neutral") == 0
    assert LeanColumn.judge(["0", "2"], "0..2", vague_name="label").read("2") == 1
