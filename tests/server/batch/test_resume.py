import resource
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet
from scipy import sparse

from prism_local.batch.output import Output
from support.corpora import read_json_lines, wait_for_lines, write_corpus
from support.servers import COMMAND


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_after_kill_9_every_row_is_there_once(batch, tmp_path):
    out, matrix = tmp_path / "out.parquet", tmp_path / "e.npz"
    arguments = [write_corpus(tmp_path / "in.jsonl", 15), "-o", out, "--embeddings", matrix, "--device", "cpu"]
    with subprocess.Popen([*COMMAND, "batch", *arguments]) as process:
        wait_for_lines(tmp_path / "out.parquet.partial", 2, process)
        process.kill()
    assert not out.exists() and not matrix.exists()
    assert batch(*arguments).exit_code == 0
    assert parquet.read_table(out)["id"].to_pylist() == [f"a{number}" for number in range(15)]
    assert sparse.load_npz(matrix).getnnz(axis=1)[1::3].all() and sparse.load_npz(matrix).shape[0] == 15
    before = contents(tmp_path)
    assert "15 analysed" in batch(*arguments).stdout and contents(tmp_path) == before


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_a_crash_at_any_byte_resumes_to_the_same_file(batch, tmp_path, name):
    out, journal = tmp_path / name, tmp_path / f".{name}.journal"
    arguments = [write_corpus(tmp_path / "in.jsonl", 4), "-o", out, "--by", "sentence"]
    batch(*arguments)
    whole, lines = out.read_bytes(), journal.read_bytes().splitlines(keepends=True)
    sizes = [entry[0] for entry in read_json_lines(journal)[1:]]

    @settings(max_examples=20)
    @given(st.integers(0, 3), st.floats(0, 1, exclude_max=True), st.booleans())
    def resumes(done, share, in_journal):
        entry = lines[done + 1]
        journal.write_bytes(b"".join(lines[: done + 1]) + (entry[: int(share * len(entry))] if in_journal else entry))
        out.write_bytes(whole[: sum(sizes[:done]) + (0 if in_journal else int(share * sizes[done]))])
        assert batch(*arguments).exit_code == 0
        assert out.read_bytes() == whole and journal.read_bytes() == b"".join(lines)

    resumes()


@pytest.mark.parametrize(
    ("step", "room"),
    [("resume", 10), ("resume", 100), ("add", 400), ("add", -10)],
    ids=["the journal's first word", "its first line", "the first row", "the last row"],
)
def test_a_full_disk_is_named_and_the_run_resumes(batch, tmp_path, monkeypatch, step, room):
    source, whole, out = write_corpus(tmp_path / "in.jsonl", 3), tmp_path / "whole.jsonl", tmp_path / "out.jsonl"
    batch(source, "-o", whole)
    write, limits = getattr(Output, step), resource.getrlimit(resource.RLIMIT_FSIZE)

    def with_little_room(*arguments):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room % whole.stat().st_size, limits[1]))
        try:
            return write(*arguments)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    with monkeypatch.context() as patch:
        patch.setattr(Output, step, with_little_room)
        stopped = batch(source, "-o", out)
    assert stopped.exit_code == 1 and "free space" in stopped.stderr
    assert batch(source, "-o", out).exit_code == 0 and out.read_bytes() == whole.read_bytes()


def test_a_killed_runs_draft_is_cleared_away(batch, tmp_path):
    (tmp_path / ".out.parquet.prism-local-draft").write_bytes(b"PAR1" * 10_000)
    batch(write_corpus(tmp_path / "in.jsonl", 1), "-o", tmp_path / "out.parquet")
    assert contents(tmp_path).keys() == {"in.jsonl", "out.parquet", ".out.parquet.journal"}
    assert parquet.read_table(tmp_path / "out.parquet")["id"].to_pylist() == ["a0"]
    assert (tmp_path / "out.parquet").stat().st_mode & 0o077 == 0


def test_it_does_not_resume_another_run(batch, analyzer, tmp_path, monkeypatch):
    source, other = write_corpus(tmp_path / "in.jsonl", 2), write_corpus(tmp_path / "other.jsonl", 3)
    (tmp_path / "pack.json").write_bytes(replace(analyzer.pack, topics=analyzer.pack.topics[:2]).to_bytes())
    out = ["-o", tmp_path / "out.jsonl"]
    batch(source, *out)
    before = contents(tmp_path)
    assert "another input" in batch(other, *out).stderr
    assert "another input" in batch(source, *out, "--title-column", "id").stderr
    assert "another pack" in batch(source, *out, "--pack", tmp_path / "pack.json").stderr
    assert "another sensitivity" in batch(source, *out, "--sensitivity", "cautious").stderr
    assert "another --by" in batch(source, *out, "--by", "sentence").stderr
    assert "--embeddings" in batch(source, *out, "--embeddings", tmp_path / "e.npz").stderr
    monkeypatch.setitem(analyzer.versions, "hierbias", "retrained")
    assert "another model" in batch(source, *out).stderr
    assert contents(tmp_path) == before
    (tmp_path / "out.jsonl").unlink()
    assert "3 analysed" in batch(other, *out).stdout


@pytest.mark.parametrize("name", ["out.parquet", "out.parquet.partial", ".out.parquet.journal", "e.npz"])
def test_an_unrelated_file_is_never_overwritten(batch, tmp_path, name):
    source = write_corpus(tmp_path / "in.jsonl", 1)
    (tmp_path / name).write_text("My notes")
    before = contents(tmp_path)
    assert f"{name} exists" in batch(source, "-o", tmp_path / "out.parquet", "--embeddings", tmp_path / "e.npz").stderr
    assert "exists" in batch(source, "-o", source).stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "edit", [lambda text: "Mine", lambda text: text + "Mine", lambda text: text.replace("a1", "b1")]
)
def test_an_output_that_was_edited_is_left_alone(batch, tmp_path, edit):
    out = tmp_path / "out.jsonl"
    batch(write_corpus(tmp_path / "in.jsonl", 3), "-o", out)
    out.write_text(edit(out.read_text()))
    before = contents(tmp_path)
    assert "not as this command left it" in batch(tmp_path / "in.jsonl", "-o", out).stderr
    assert contents(tmp_path) == before


def test_two_runs_cannot_share_an_output_whatever_their_data_folders(batch, tmp_path, monkeypatch):
    source, matrix = write_corpus(tmp_path / "in.jsonl", 1), tmp_path / "e.npz"
    with Output(tmp_path / "out.csv", "article", matrix).exclusive():
        monkeypatch.setenv("PRISM_LOCAL_HOME", str(tmp_path / "another"))
        assert "Another batch" in batch(source, "-o", tmp_path / "out.csv").stderr
        assert "Another batch" in batch(source, "-o", tmp_path / "other.csv", "--embeddings", matrix).stderr
