"""The benchmark's own logic. Its parts take minutes, so `make bench` is what runs them."""

import re
import subprocess
import sys

import pytest

from prism_models.errors import PrismError
from prism_train.bench.__main__ import PAGE, PARTS
from prism_train.bench.articles import take, unrepeated
from prism_train.bench.contenders import BATCH_TOKENS, PAD, length_sorted_batches
from prism_train.bench.hostile import hostile_inputs
from prism_train.bench.measures import Measure, comparison_table
from prism_train.bench.processes import Checkout, peak_megabytes, resident_megabytes


def article(title, *sentences):
    return {"title": title, "text": " ".join([*sentences, *(f"Item {title}{number} passed." for number in range(330))])}


def test_no_measured_sentence_can_come_from_a_cache():
    articles = [article("A", "One.", "Two."), article("B", "Two."), article("C", "Four.", "Four."), article("D")]
    assert unrepeated([*articles, {"title": "E", "text": "Too short."}]) == [articles[0], articles[3]]
    with pytest.raises(PrismError, match="only 4"):
        take(articles, 5)


def test_the_peers_read_each_sentence_once_within_the_budget():
    sequences = [[length + 2] * length for length in (90, 3, 128, 40, 41, 128, 128, 128, 127)]
    batches = list(length_sorted_batches(sequences))
    assert [ids[ids != PAD].tolist() for batch in batches for ids in batch] == sorted(sequences, key=len)
    assert len(batches) == 3 and all(batch.size <= BATCH_TOKENS for batch in batches)


def test_the_other_checkouts_own_code_runs(tmp_path):
    with pytest.raises(PrismError, match="not a checkout"):
        Checkout(tmp_path / "home", tmp_path)
    (package := tmp_path / "server" / "prism_local").mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "__main__.py").write_text("print('the other')")
    assert Checkout(tmp_path / "home", tmp_path).run("--version") == "the other\n"


def test_a_ratio_is_ours_over_the_others():
    rows = comparison_table([Measure("Marks", 0.5, "s")], [Measure("Marks", 2, "s")]).splitlines()
    assert rows[2] == "| Marks | 0.50 s | 2.00 s | 0.25 |"


def test_peak_memory_is_the_childs_own_and_outlasts_what_it_freed():
    command = [sys.executable, "-c", "len(b'x' * 10**8); print(flush=True); input()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        peak, resident = peak_megabytes(child.pid), resident_megabytes(child.pid)
        child.communicate(b"\n")
    assert 0 < resident < 40 and 100 < peak < 140


def test_the_docs_have_a_place_for_every_part_and_every_hostile_input_is_run():
    assert set(re.findall(r"<!-- /bench-([\w-]+) -->", PAGE.read_text())) == set(PARTS)
    assert PARTS["hostile"][0] == len(hostile_inputs("Some prose."))
