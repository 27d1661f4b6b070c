import json
from dataclasses import dataclass

import pytest

from prism_local.errors import PrismError
from prism_local.system.checks import check_records
from prism_local.userdata.chosen_pack import chosen_file
from prism_local.userdata.corrections import stored_corrections
from prism_local.userdata.history import history_is_on
from prism_local.userdata.records import Format
from prism_local.userdata.settings import DEFAULT_PORT, last_port
from prism_models.pack import DEFAULT_PACK


@dataclass
class Note:
    words: str
    stars: int


NOTE = Format(Note, "Write it again.", [lambda old: {"words": old["text"]}, lambda old: old | {"stars": 0}])


@pytest.mark.parametrize("stored", [{"version": 1, "text": "Hi"}, {"version": 2, "words": "Hi"}])
def test_an_old_record_is_migrated_from_its_own_version(tmp_path, stored):
    path = tmp_path / "note.json"
    path.write_text(json.dumps(stored))
    assert NOTE.read(path) == Note("Hi", 0) and json.loads(path.read_text()) == stored
    NOTE.write(path, Note("Hi", 5))
    assert NOTE.read(path) == Note("Hi", 5)
    with pytest.raises(PrismError, match="newer"):
        Format(Note, "", NOTE.migrations[:1]).read(path)


@pytest.mark.parametrize(
    "stored", ["", "[]", '{"version": 0}', '{"version": 1}', '{"version": 3, "words": "secret", "stars": "secret"}']
)
def test_a_damaged_record_is_named_once_and_not_quoted(tmp_path, caplog, stored):
    assert NOTE.read(tmp_path / "note.json") is None and not caplog.messages
    (tmp_path / "note.json").write_text(stored)
    assert [NOTE.read(tmp_path / "note.json") for _ in range(2)] == [None, None]
    [message] = caplog.messages
    assert "note.json is damaged" in message and "secret" not in message.partition("note.json")[2]


@pytest.mark.parametrize(
    ("name", "read", "default"),
    [
        ("settings.json", last_port, DEFAULT_PORT),
        ("history.json", history_is_on, False),
        ("chosen-pack.json", chosen_file, DEFAULT_PACK),
        ("corrections/0123456789ab.json", stored_corrections, []),
    ],
)
def test_each_damaged_file_is_reported_on_use_and_by_doctor(home, caplog, name, read, default):
    (home / "corrections").mkdir(parents=True)
    (home / name).write_text('{"version": 1, "port": 0, "on": "yes", "pack": 1, "text": "Half a correction."}')
    assert read() == default and f"{home / name} is damaged" in caplog.text
    assert [finding.text for finding in check_records()] == caplog.messages
