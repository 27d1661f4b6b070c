from prism_train.data.files import read_labels
from prism_train.prism.evaluate_mining import FAULTS, kept_table


def test_every_draft_has_a_known_label_and_split():
    drafts = read_labels("mined-drafts.tsv")
    assert {row["label"] for row in drafts} == {"sound", *FAULTS}
    assert {row["split"] for row in drafts} == {"valid", "test"}


def test_the_held_out_half_is_counted_apart():
    cases = [("valid", "sound"), ("test", "sound"), ("test", "swapped"), ("valid", "garbled")]
    drafts = [{"split": split, "label": label} for split, label in cases]
    counts = [line.split(" | ", 1)[1] for line in kept_table(drafts, drafts[:3]).splitlines()[2:]]
    assert counts == [
        "2 | 1 | 0 | 1 | 50.0% (2 of 4) |",
        "2 | 1 | 0 | 0 | 33.3% (1 of 3) |",
        "1 | 1 | 0 | 0 | 50.0% (1 of 2) |",
        "1 | 1 | 0 | 0 | 50.0% (1 of 2) |",
    ]
