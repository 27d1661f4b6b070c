import json

import pytest

from prism_models.errors import PackError
from prism_models.pack import Pack

TOPIC = {"id": "a", "name": "A", "left": "Yes.", "right": "No."}
PACK = {"format": 1, "name": "mine", "embedder": "some/model", "topics": [TOPIC]}


def test_the_default_pack_is_large_and_has_the_lasting_issues():
    names = [topic.name.lower() for topic in Pack.load().topics]
    assert len(set(names)) == len(names) >= 250
    lasting = "gun immigration abortion climate health tax vot polic wage school transgender spending trade foreign"
    assert [issue for issue in lasting.split() if not any(issue in name for name in names)] == []


def test_a_pack_saved_by_an_editor_on_windows_loads(tmp_path):
    (tmp_path / "pack.json").write_text(json.dumps(PACK, indent=1), "utf-8-sig", newline="\r\n")
    pack = Pack.load(tmp_path / "pack.json")
    pack.save(tmp_path / "again.json")
    assert Pack.load(tmp_path / "again.json") == pack


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([], "not a readable topic pack"),
        ({}, "no 'format' field"),
        (PACK | {"format": 2}, "Upgrade"),
        (PACK | {"topics": []}, "at least one topic"),
        (PACK | {"topics": [TOPIC, TOPIC]}, "different `id`"),
        (PACK | {"topics": [TOPIC | {"left": " "}]}, "topic 1 needs a `left`"),
    ],
)
def test_a_bad_pack_names_its_fault(tmp_path, content, cause):
    (tmp_path / "pack.json").write_text(json.dumps(content))
    with pytest.raises(PackError, match=cause):
        Pack.load(tmp_path / "pack.json")
