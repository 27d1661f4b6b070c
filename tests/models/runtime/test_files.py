import pytest

from prism_models.runtime.files import DRAFT_SUFFIX, replacing


def test_a_failed_write_keeps_the_old_file_and_leaves_no_draft(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(OSError, match="full"), replacing(tmp_path / "a") as draft:
        draft.write_text("ha")
        raise OSError("full")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old"}


def test_a_folder_replaces_a_folder_and_what_a_killed_run_left(tmp_path):
    for name in ("a", f".a{DRAFT_SUFFIX}"):
        (tmp_path / name / "old").mkdir(parents=True)
    with replacing(tmp_path / "a") as draft:
        (draft / "new").mkdir(parents=True)
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "a", tmp_path / "a" / "new"]


def test_concurrent_writers_do_not_share_a_draft(tmp_path):
    path = tmp_path / "a"
    with replacing(path, private=True, concurrent=True) as slow:
        slow.write_text("slow")
        with replacing(path, concurrent=True) as quick:
            quick.write_text("quick")
    assert (path.read_text(), path.stat().st_mode & 0o077) == ("slow", 0)
