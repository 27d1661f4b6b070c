import pytest

from prism_local.userdata.corrections import Correction
from prism_local.userdata.corrections_export import as_csv, as_json_lines
from prism_train.data.corrections import load_corrections
from prism_train.data.files import DataError

MODEL = {"model_type": "framing", "model_bias": 0.7, "model_version": "v", "created": "2025-01-01T00:00:00+00:00"}
CORRECTIONS = [
    Correction(
        text="It was a “fair” vote, café included.", before=["One.", "Two."], after=["Four."], label="none", **MODEL
    ),
    Correction(
        text="A vile plan", after=["One."], label="loaded_language", headline=True, model_voice="writer", **MODEL
    ),
]


@pytest.mark.parametrize("layout", [as_json_lines, as_csv])
def test_an_export_becomes_labelled_sentences_in_their_context(tmp_path, layout):
    (path := tmp_path / "export").write_text(layout(CORRECTIONS), "utf-8", newline="")
    body, titled = load_corrections([path])
    assert [(s.text, s.biased) for s in body.lines] == [
        ("One.", None), ("Two.", None), (CORRECTIONS[0].text, False), ("Four.", None),
    ]  # fmt: skip
    assert [(s.number, s.type, s.own) for s in titled.lines] == [(0, "loaded_language", True), (1, None, None)]


def test_a_bad_row_is_named(tmp_path):
    (path := tmp_path / "export.jsonl").write_text(as_json_lines(CORRECTIONS).replace('"none"', '"rude"'))
    with pytest.raises(DataError, match="line 1: `label` must be one of"):
        load_corrections([path])
