import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prism_models.errors import PackError
from prism_models.pack import Pack

TOPIC = {"id": "a", "name": "A", "left": "Yes.", "right": "No."}
PACK = {"format": 1, "name": "mine", "embedder": "some/model", "topics": [TOPIC]}


def test_the_default_pack_has_the_lasting_issues():
    names = [topic.name.lower() for topic in Pack.load().topics]
    assert len(set(names)) == len(names) >= 80
    lasting = "gun immigration abortion climate health tax vot polic wage school transgender spending trade foreign"
    assert [issue for issue in lasting.split() if not any(issue in name for name in names)] == []


def test_a_pack_saved_by_an_editor_on_windows_loads(tmp_path):
    (tmp_path / "pack.json").write_text(json.dumps(PACK, indent=1), "utf-8-sig", newline="\r\n")
    pack = Pack.load(tmp_path / "pack.json")
    (tmp_path / "again.json").write_bytes(pack.to_bytes())
    assert Pack.load(tmp_path / "again.json") == pack


def test_notes_in_unknown_fields_are_kept_and_do_not_change_the_version(tmp_path):
    (tmp_path / "plain.json").write_text(json.dumps(PACK))
    noted = PACK | {"notes": ["for class \ud83d"], "topics": [TOPIC | {"extra": "ask Sam", "articles": None}]}
    (tmp_path / "noted.json").write_text(json.dumps(noted), "utf-16")
    pack = Pack.load(tmp_path / "noted.json")
    assert pack.version == Pack.load(tmp_path / "plain.json").version
    saved = json.loads(pack.to_bytes())
    assert (saved["notes"], saved["topics"][0]["extra"]) == (noted["notes"], "ask Sam")


def described(tmp_path, **fields):
    (tmp_path / "pack.json").write_text(json.dumps(PACK | {"topics": [TOPIC | fields]}))
    return Pack.load(tmp_path / "pack.json")


def test_a_description_counts_in_the_version_only_when_there_is_one(tmp_path):
    plain, pack = described(tmp_path), described(tmp_path, description="Fares,\nroutes.")
    assert plain.version == "mine-3f09a9362dda" != pack.version and b"description" not in plain.to_bytes()
    assert pack.topics[0].description == json.loads(pack.to_bytes())["topics"][0]["description"] == "Fares,\nroutes."


@pytest.mark.parametrize("own", [["a", "list"], 7, None, "", "long " * 201, "half \ud83d"])
def test_any_other_description_is_kept_as_a_field_of_the_users(tmp_path, own):
    pack = described(tmp_path, description=own)
    assert (pack.topics[0].description, pack.version) == ("", described(tmp_path).version)
    assert json.loads(pack.to_bytes())["topics"][0]["description"] == own


def test_numbers_may_be_in_quotes_or_empty(tmp_path):
    (topic,) = described(tmp_path, articles=" 12", dispersion="").topics
    assert (topic.articles, topic.dispersion) == (12, 0)


def test_pasted_text_reads_as_typed_text(tmp_path):
    (tmp_path / "pack.json").write_text(json.dumps(PACK | {"topics": [TOPIC | {"name": " Cafe\u0301\xa0tax\n"}]}))
    assert Pack.load(tmp_path / "pack.json").topics[0].name == "Caf\xe9 tax"


VALUES = st.recursive(st.none() | st.booleans() | st.floats() | st.integers() | st.text(), st.lists, max_leaves=3)


@given(
    st.dictionaries(st.sampled_from([*PACK, "source", "note"]), VALUES, max_size=1),
    st.dictionaries(st.sampled_from([*TOPIC, "articles", "dispersion", "origin", "description"]), VALUES, max_size=2),
)
def test_any_edit_is_refused_or_survives_saving(tmp_path, to_pack, to_topic):
    (tmp_path / "pack.json").write_text(json.dumps(PACK | {"topics": [TOPIC | to_topic]} | to_pack))
    try:
        pack = Pack.load(tmp_path / "pack.json")
    except PackError as error:
        assert "pack.json" in str(error)
    else:
        (tmp_path / "pack.json").write_bytes(pack.to_bytes())
        assert Pack.load(tmp_path / "pack.json") == pack


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([], "not a readable topic pack"),
        ({}, "no 'format' field"),
        (PACK | {"format": 2}, "Upgrade"),
        (PACK | {"topics": []}, "at least one topic"),
        (PACK | {"topics": [TOPIC, TOPIC]}, "different `id`"),
        (PACK | {"topics": [TOPIC | {"left": " "}]}, "topic 1 needs a `left`"),
        (PACK | {"topics": [TOPIC | {"left": "no"}]}, "the same `left` and `right`"),
        (PACK | {"topics": [TOPIC | {"name": "\ud83d"}]}, "surrogate"),
        (PACK | {"topics": [TOPIC | {"articles": "many"}]}, "number for `articles`"),
        (PACK | {"topics": [TOPIC | {"dispersion": "nan"}]}, "number for `dispersion`"),
        (PACK | {"name": 7}, "needs a `name`"),
        (PACK | {"topics": [TOPIC] * 10_001}, "at most 10,000"),
    ],
)
def test_a_bad_pack_names_its_fault(tmp_path, content, cause):
    (tmp_path / "pack.json").write_text(json.dumps(content))
    with pytest.raises(PackError, match=cause):
        Pack.load(tmp_path / "pack.json")
