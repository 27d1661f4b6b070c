"""The benchmark's own logic. The race itself takes minutes, so `make bench` is what runs it."""

import re
import subprocess
import sys

import numpy as np
import pytest

from prism_models.errors import PrismError
from prism_models.runtime.encoder import Encoder
from prism_models.runtime.store import model_folder
from prism_train.bench import contenders, speed
from prism_train.bench.__main__ import PAGE, PARTS
from prism_train.bench.articles import thousand_word_articles, unrepeated
from prism_train.bench.processes import peak_megabytes


def test_no_measured_sentence_can_come_from_a_cache():
    texts = ["One. Two.", "Three. Two.", "Four. Four.", "Five."]
    assert unrepeated(texts, 2) == ["One. Two.", "Five."]
    with pytest.raises(PrismError, match="only 2"):
        unrepeated(texts, 3)
    thousand = " ".join(map(str, range(1000)))
    assert thousand_word_articles([*texts, thousand], 1) == [thousand]


def test_the_peers_differ_from_hierbias_only_in_the_encoder(analyzer):
    folder = model_folder("hierbias")
    encoder = Encoder(folder)

    def encode(sequences):
        first = {index: states[0].copy() for index, states in encoder.states(sequences)}
        return np.stack([first[index] for index in range(len(sequences))])

    text = f"The reckless mayor rammed it through. Republicans met Trump. It listed {'x1, ' * 80}and more."
    served = [sentence.bias for sentence in analyzer.sentences(text)]
    assert contenders.with_heads(folder, encode)(text) == pytest.approx(served, abs=0.03)


def test_a_missed_target_is_shown_as_missed(monkeypatch, tmp_path):
    times = dict(zip(contenders.CONTENDERS, [3.0, 1.5, 0.6, 0.5, 0.75], strict=True))
    flags = {name: np.array([0.9, 0.9 if "ONNX" in name else 0.1]) for name in times}
    monkeypatch.setattr(speed, "thousand_word_articles", lambda texts, count: texts)
    monkeypatch.setattr(speed, "_peers_models", lambda out: out)
    monkeypatch.setattr(
        speed, "_race", lambda *_: {name: speed.Measured(times[name], 1, flags[name]) for name in times}
    )
    monkeypatch.setattr(speed, "_response_times", lambda articles: (0.81, 0.019, 3.0, 12.5))
    blocks = speed.speed_figures([], 10, tmp_path)
    assert re.findall(r"\b(yes|no)\W*\|$", blocks["speed"], re.M) == [
        "no",
        "yes",
        "no",
        "yes",
        "no",
        "yes",
        "yes",
        "no",
    ]
    assert re.search(r"ONNX.*50.0% \(1 of 2\)", blocks["contenders"])


def test_peak_memory_is_the_childs_own_and_outlasts_what_it_freed():
    command = [sys.executable, "-c", "len(b'x' * 10**8); print(flush=True); input()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        peak = peak_megabytes(child.pid)
        child.communicate(b"\n")
    assert 100 < peak < 140


def test_the_docs_have_a_place_for_every_part():
    assert set(re.findall(r"<!-- /([\w-]+) -->", PAGE.read_text())) == {*PARTS, "contenders"}
