"""Downloading and building, against a stand-in hub with tiny models."""

import json
import shutil
from dataclasses import replace

import pytest

from prism_models.errors import ModelError
from prism_models.runtime import disk, progress, store
from prism_models.runtime.checkpoint import MANIFEST, SHIPPED, Manifest, checkpoint_hash
from prism_models.runtime.embedder import Embedder
from prism_models.runtime.hub import BASE_FILES, fetch, hub_cache, pin
from prism_models.runtime.progress import Progress, current_progress
from support.hub import CHUNK_BYTES, interrupted, running_hub, tiny_bert

KINDS = ("hierbias", "prism", "embedder")
BASES = dict(zip(KINDS, ("tiny/large", "tiny/large", "tiny/small"), strict=True))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Three shipped models on two bases, none of them downloaded."""
    monkeypatch.setenv("PRISM_LOCAL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(store, "SHIPPED", tmp_path)
    monkeypatch.setattr(store, "KINDS", KINDS)
    with running_hub(tmp_path / "hub") as hub:
        hub.repositories = {"tiny/large": tiny_bert(0, 256), "tiny/small": tiny_bert(1)}
        for kind, name in BASES.items():
            (tmp_path / kind).mkdir()
            Manifest(kind, pin(name)).save(tmp_path / kind)
        shutil.rmtree(hub_cache())
        hub.downloads.clear()
        yield hub


def size(*repositories):
    return sum(len(data) for files in repositories for data in files.values())


def test_it_is_announced_first_then_counted_as_one_download_then_prepared(hub, caplog, capsys, monkeypatch):
    said_first, seen, publish = [], [], progress._publish
    hub.on_request = lambda: said_first.append(any("first run" in message for message in caplog.messages))
    monkeypatch.setattr(progress, "_publish", lambda now: (publish(now), seen.append(current_progress())))
    folders = store.model_folders(KINDS)

    assert "The first run downloads 2 MB from Hugging Face, and needs about 3 MB of disk." in caplog.messages
    assert all(said_first) and len(hub.downloads) == 2 * len(BASE_FILES)
    total, counted = size(*hub.repositories.values()), [now for now in seen if now.done is not None]
    assert {(now.step, now.total) for now in counted} == {("Downloading the models", total)}
    done = [now.done for now in counted]
    assert done == sorted(done) and (done[0], done[-1]) == (0, total) and len(set(done)) > 100
    assert seen[-2:] == [Progress("Preparing the models"), Progress("Loading the models")]
    assert "Downloading the models: 100%" in capsys.readouterr().err
    assert Embedder(folders["embedder"]).embed(["gun laws"]).shape == (1, 32)
    assert "sizes" not in json.loads((folders["embedder"] / MANIFEST).read_text())["base"]  # 0.2.0 refuses the field.

    caplog.clear()
    hub.on_request = lambda: pytest.fail("A later run asked the hub.")
    assert store.model_folders(KINDS) == folders and not caplog.messages


def test_what_is_downloaded_already_is_not_counted(hub, tmp_path):
    fetch(Manifest.load(tmp_path / "prism").base)
    downloaded, _ = store.build_needs(tmp_path / kind for kind in KINDS)
    assert downloaded.size == size(hub.repositories["tiny/small"])


def test_after_ctrl_c_only_the_rest_is_announced_and_downloaded(hub, tmp_path):
    with interrupted(after=1_000_000):
        store.model_folders(KINDS)
    downloaded, _ = store.build_needs(tmp_path / kind for kind in KINDS)
    assert downloaded.size == pytest.approx(size(*hub.repositories.values()) - 1_000_000, abs=CHUNK_BYTES)
    hub.downloads.clear()
    assert fetch(Manifest.load(tmp_path / "prism").base)["model.safetensors"].exists()
    assert hub.downloads == [("model.safetensors", pytest.approx(1_000_000, abs=2 * CHUNK_BYTES))]


def test_a_disk_with_room_for_the_download_alone_is_refused_before_it(hub, tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=size(*hub.repositories.values()) + 1)
    monkeypatch.setattr(disk.shutil, "disk_usage", lambda path: usage)
    with pytest.raises(
        ModelError, match="about 3 MB on the disk of .* has 2 MB free.*HF_HUB_CACHE and PRISM_LOCAL_CACHE"
    ):
        store.model_folders(KINDS)
    assert not hub.downloads and not store.cache_folder().exists()


def test_sizes_are_optional_and_change_no_version(hub, tmp_path):
    checkpoint, seen = tmp_path / "embedder", set()
    version, fields = checkpoint_hash(checkpoint), json.loads((checkpoint / MANIFEST).read_text())
    del fields["base"]["sizes"]
    (checkpoint / MANIFEST).write_text(json.dumps(fields))
    hub.on_request = lambda: seen.add(replace(current_progress(), done=None))
    assert Embedder(store.model_folder("embedder")).version == version
    assert seen == {Progress("Downloading the models", total=None)}


def test_a_damaged_base_is_downloaded_again_and_a_wrong_one_refused(hub, tmp_path):
    base = Manifest.load(tmp_path / "embedder").base
    fetch(base)["config.json"].write_text("{}")
    assert fetch(base)["config.json"].read_bytes() == hub.repositories[base.name]["config.json"]
    with pytest.raises(ModelError, match="has the wrong hash"):
        fetch(replace(base, sha256={"config.json": "0" * 64}))


@pytest.mark.parametrize("kind", store.KINDS)
def test_each_shipped_model_records_its_bases_sizes(kind):
    base = Manifest.load(SHIPPED / kind).base
    assert base.sizes == {name: path.stat().st_size for name, path in fetch(base).items()}
