"""A server whose models have been unloaded."""

import shutil

import pytest

from prism_local import Analyzer
from prism_local.web.refusals import Refusal
from prism_local.web.service import Service
from prism_models.runtime.memo import clear_memos
from prism_models.runtime.store import model_folder

TEXT = "The mayor rammed through his reckless, idiotic scheme."


def ask(service):
    clear_memos()
    with service.turn() as analyzer:
        return analyzer.analyze(TEXT)


def test_it_answers_as_before_and_starts_afresh_if_their_files_have_gone(analyzer, tmp_path):
    shutil.copytree(model_folder("hierbias"), tmp_path / "hierbias")
    service = Service(Analyzer("cpu", tmp_path))
    before = ask(service)
    service.tend(lambda: pytest.fail("It started afresh."), idle_seconds=0)
    assert ask(service) == before

    service.tend(lambda: analyzer, idle_seconds=0)
    shutil.rmtree(tmp_path / "hierbias")
    with pytest.raises(Refusal) as refusal:
        ask(service)
    assert refusal.value.code == "loading"
    service.tend(lambda: analyzer, idle_seconds=3600)
    assert ask(service) == before
