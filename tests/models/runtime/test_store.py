import shutil

import pytest

from prism_models.errors import ModelError
from prism_models.runtime import hub, store
from prism_models.runtime.checkpoint import SHIPPED, Manifest
from prism_models.runtime.checksums import CHECKSUMS
from prism_models.runtime.embedder import Embedder

BASE = Manifest.load(SHIPPED / "embedder").base


@pytest.mark.parametrize("damaged", ["model.bin", "tokenizer.json", CHECKSUMS])
def test_a_damaged_cache_repairs_itself_with_one_line(tmp_path, monkeypatch, caplog, damaged):
    built = store.model_folder("embedder")
    monkeypatch.setenv("PRISM_LOCAL_CACHE", str(tmp_path))
    folder = shutil.copytree(built, store.cache_folder() / built.name)
    with (folder / damaged).open("r+b") as file:
        file.write(b"damage")
    caplog.clear()
    assert store.model_folder("embedder") == folder
    assert caplog.messages == ["The cached embedder model is damaged; rebuilding it."]
    guns, rifles, pasta = Embedder(folder).embed(["gun laws", "a ban on rifles", "pasta"])
    assert guns @ rifles > guns @ pasta + 0.2


def test_base_models_can_come_from_a_folder_and_are_checked(tmp_path, monkeypatch):
    folder = tmp_path / "all-MiniLM-L6-v2"
    folder.mkdir()
    for name, path in hub.fetch(BASE).items():
        shutil.copyfile(path, folder / name)
    monkeypatch.setenv(hub.FOLDER_VARIABLE, str(tmp_path))
    assert hub.fetch(BASE)["config.json"] == folder / "config.json"
    (folder / "config.json").write_text("{}")
    with pytest.raises(ModelError, match="config.json is missing or is not the expected file"):
        hub.fetch(BASE)


def test_a_folder_that_is_no_export_is_refused(tmp_path):
    with pytest.raises(ModelError, match="holds no hierbias or prism folder"):
        store.model_folder("prism", tmp_path)
    (tmp_path / "prism").mkdir()
    with pytest.raises(ModelError, match="prism-train export"):
        store.model_folder("prism", tmp_path)


def test_shipped_files_stay_small():
    sizes = [path.stat().st_size for path in SHIPPED.rglob("*") if path.is_file()]
    assert max(sizes) < 20e6 and sum(sizes) < 45e6
