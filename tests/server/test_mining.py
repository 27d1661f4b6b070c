import json

import numpy as np
import pytest
from click.testing import CliRunner

from prism_local import Analyzer, InputError
from prism_local.cli import main
from prism_local.mining.clusters import contested_clusters
from prism_local.mining.corpus import Document, read_corpus
from prism_local.mining.llm_files import find_gguf
from prism_local.mining.writer import TopicWriter
from prism_models.embedder import unit
from prism_models.errors import ModelError
from prism_models.pack import Pack
from prism_train.data.stance import load_written

SMALL_LLM = "HuggingFaceTB/SmolLM2-135M-Instruct"


def write_corpus(path, labels=("left", "right")):
    passages = [p for p in load_written() if p.issue in ("guns", "climate") and p.label in labels]
    path.write_text("\n".join(json.dumps({"text": p.text, "lean": p.label}) for p in passages))
    return path


def mine(*arguments):
    return CliRunner().invoke(main, ["mine", *map(str, arguments)])


def test_mining_with_llama_cpp_gives_a_pack_that_serves(tmp_path):
    out = tmp_path / "mine.json"
    result = mine(write_corpus(tmp_path / "corpus.jsonl"), "-o", out, "--llm", SMALL_LLM, "-k", 2, "--no-check")
    assert result.exit_code == 0, result.output
    topics = Pack.load(out).topics
    assert all(topic.articles >= 20 and topic.dispersion > 0.5 and topic.left.endswith(".") for topic in topics)
    assert Analyzer(pack=out).embed("We need stricter gun laws.").shape == (len(topics),)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpus.jsonl", "mine.json"]


def test_an_interrupted_run_keeps_its_answers(tmp_path):
    journal, headlines = tmp_path / "answers.jsonl", (["Gun laws must tighten"], ["Hands off our rifles"], 0)
    TopicWriter(find_gguf(SMALL_LLM), journal, 0).write(*headlines)
    key, _ = json.loads(journal.read_text())
    answer = "Issue: Kept\nLiberals argue that it was kept.\nConservatives argue that it was not."
    journal.write_text(json.dumps([key, answer]) + '\n["torn')
    assert TopicWriter(find_gguf(SMALL_LLM), journal, 0).write(*headlines) == ("Kept", "It was kept.", "It was not.")


def test_the_checks_catch_swapped_and_agreeing_indicators(analyzer):
    fault = analyzer.cross_encoder.indicator_fault
    left, right = "Assault weapons should be banned.", "Gun bans violate the rights of law-abiding owners."
    assert fault(left, right) is None
    assert "swapped" in fault(right, left)
    assert "disagree" in fault(left, "Military-style rifles should be outlawed.")


def test_only_large_contested_clusters_are_kept():
    groups = np.repeat([0, 1, 2], [40, 40, 5])
    vectors = unit(np.eye(8)[groups] + np.random.default_rng(0).normal(0, 0.01, (len(groups), 8)))
    leans = np.where(groups == 1, 1, np.resize([-1, 1], len(groups)))
    (cluster,) = contested_clusters(vectors, leans, [3, 3], min_size=10, min_dispersion=0.5, seed=0)
    assert sorted(cluster.members) == [*range(40)] and cluster.dispersion == 1


@pytest.mark.parametrize(
    "content",
    [
        "title,text,lean\nA,Café one,left\nB,Two,1\n",
        "\ufeffMy corpus;;\r\n;;\r\nHeadline;Content;Bias\r\nA;Café one;Left\r\n;;\r\nB;Two;1,0\r\n",
        'Lean\tText\tTitle\n-1\t"Café\none"\tA\nRIGHT\tTwo\tB',
        '{"Title": "A", "text": "Café one", "lean": -1}\n\n{"title": "B", "text": "Two", "lean": "right"}\n',
    ],
)
def test_a_corpus_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "corpus").write_bytes(content.encode())
    assert read_corpus(tmp_path / "corpus") == [Document("A", "Café one", -1), Document("B", "Two", 1)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"text\nOne", "`lean` column"),
        (b"text,lean\nOne,2", "line 2: the lean is '2'"),
        (b"{\n", "line 1"),
        (b"\xff", "UTF-8"),
    ],
)
def test_a_bad_corpus_names_its_fault(tmp_path, content, cause):
    (tmp_path / "corpus").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_corpus(tmp_path / "corpus")


def test_mining_refuses_a_one_sided_corpus_and_an_existing_file(tmp_path):
    corpus = write_corpus(tmp_path / "corpus.jsonl", ["left"])
    assert "one-sided" in mine(corpus, "-o", tmp_path / "pack.json", "--llm", SMALL_LLM).output
    assert "exists" in mine(corpus, "-o", corpus, "--llm", SMALL_LLM).output


def test_a_missing_or_broken_llm_is_named(tmp_path):
    with pytest.raises(ModelError, match="neither a file nor a hub name"):
        find_gguf(str(tmp_path / "missing.gguf"))
    (tmp_path / "broken.gguf").write_text("not a model")
    with pytest.raises(ModelError, match="cannot load"):
        TopicWriter(tmp_path / "broken.gguf", tmp_path / "answers.jsonl", 0)
