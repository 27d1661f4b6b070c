"""An idle encoder gives up its model, and answers the same afterwards."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from prism_models.errors import ModelGoneError
from prism_models.runtime.checksums import CHECKSUMS, STAMPS, seal
from prism_models.runtime.encoder import Encoder
from prism_models.runtime.store import model_folder


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(model_folder("embedder"), tmp_path / "embedder")


def answer(encoder):
    sequences = [encoder.tokenizer.encode("The council met. " * count).ids for count in (1, 5)]
    return {index: states.tolist() for index, states in encoder.states(sequences)}


def test_only_an_idle_model_is_unloaded_and_its_next_use_loads_it(folder):
    encoder = Encoder(folder)
    before = answer(encoder)
    assert [encoder.unload_if_idle(seconds) for seconds in (3600, 0, 0)] == [False, True, False]
    assert answer(encoder) == before and encoder.unload_if_idle(0)


def test_unloading_among_threads_changes_no_answer(folder):
    encoder = Encoder(folder)
    expected = answer(encoder)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: (answer(encoder), encoder.unload_if_idle(0)), range(12)))
    assert all(given == expected for given, _ in answers) and any(unloaded for _, unloaded in answers)


@pytest.mark.parametrize("fate", ["deleted", "exported again"])
def test_other_weights_are_never_loaded_in_its_place(folder, fate):
    encoder = Encoder(folder)
    encoder.unload_if_idle(0)
    if fate == "deleted":
        shutil.rmtree(folder)
    else:
        replace(encoder.manifest, version="0" * 12).save(folder)
        for name in (CHECKSUMS, STAMPS):
            (folder / name).unlink()
        seal(folder)
    with pytest.raises(ModelGoneError, match="deleted or changed"):
        answer(encoder)
