import csv
import socket

import numpy as np
import pytest
from click.testing import CliRunner
from llama_cpp import Llama

from prism_local import InputError
from prism_local.cli import main
from prism_local.inputs.articles import NewArticle
from prism_local.inputs.tables import Columns
from prism_local.library.store import Library
from prism_local.mining.check import DraftCheck
from prism_local.mining.clusters import Cluster, contested_clusters
from prism_local.mining.corpus import Document, read_corpus
from prism_local.mining.llm_files import find_gguf
from prism_local.mining.miner import Miner
from prism_local.mining.plan import make_plan
from prism_local.mining.prompt import Draft, read_answer
from prism_local.mining.writer import TopicWriter
from prism_local.userdata.chosen_pack import chosen_pack
from prism_models.errors import ModelError
from prism_models.pack import Pack, Topic
from prism_models.runtime.embedder import unit
from prism_train.data.stance import load_written

SMALL_LLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
GUNS = Draft("Gun bans", "Assault weapons should be banned.", "Gun bans violate the rights of law-abiding owners.")
CLIMATE = Draft("Climate rules", "Carbon emissions must be cut by law.", "Carbon rules cost jobs and should go.")


def passages(labels=("left", "right")):
    """Fifteen from each side on each of two issues."""
    groups = [(issue, label) for issue in ("guns", "climate") for label in labels]
    return [p for group in groups for p in [p for p in load_written() if (p.issue, p.label) == group][:15]]


def write_corpus(path, rows=None):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "lean"), *(rows or [(p.text, p.label) for p in passages()])])
    return path


def run(*arguments, fails=False):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == fails, result.output
    return result.output


def mine(*arguments, fails=False):
    return run("mine", *arguments, "--llm", SMALL_LLM, fails=fails)


@pytest.fixture
def answers(monkeypatch):
    """Puts known words in the LLM's mouth, since the smallest one's cannot be foreseen. Lists what it was asked."""
    asked = []

    def answer(llm, messages, **options):
        asked.append(question := messages[-1]["content"])
        name, left, right = GUNS if "gun" in question.lower() else CLIMATE
        content = f"Issue: {name}\nLiberals argue that {left}\nConservatives argue that {right}"
        return {"choices": [{"message": {"content": content}}]}

    monkeypatch.setattr(Llama, "create_chat_completion", answer)
    return asked


def test_llama_cpp_mines_offline_resumes_and_gives_a_pack_that_serves(tmp_path, analyzer, monkeypatch):
    find_gguf(SMALL_LLM)
    for owner, name in ((socket.socket, "connect"), (socket, "getaddrinfo")):
        monkeypatch.setattr(owner, name, lambda *arguments, **options: pytest.fail("It used the network."))
    real, asked = Llama.create_chat_completion, []

    def interrupted_once(llm, messages, **options):
        asked.append((messages, options["seed"]))
        if len(asked) == 2:
            raise KeyboardInterrupt
        return real(llm, messages, **options)

    monkeypatch.setattr(Llama, "create_chat_completion", interrupted_once)
    out = tmp_path / "mine.json"
    arguments = (write_corpus(tmp_path / "corpus.csv"), "-o", out, "-k", 2, "--no-check", "--attempts", 8)
    assert "again to resume" in mine(*arguments, fails=True) and not out.exists()
    monkeypatch.setattr("prism_local.mining.corpus.embed_leads", lambda *arguments: pytest.fail("It embedded again."))
    assert "2 of 2 clusters" in mine(*arguments)
    assert asked[0] not in asked[1:]

    pack = Pack.load(out)
    assert all(topic.articles >= 20 and topic.dispersion > 0.5 and topic.left.endswith(".") for topic in pack.topics)
    assert analyzer.with_pack(pack).embed("We need stricter gun laws.").shape == (len(pack.topics),)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpus.csv", "mine.json"]


def test_the_library_is_mined_from_its_stored_vectors_into_a_pack_of_the_users(analyzer, answers, monkeypatch):
    articles = [NewArticle(p.text, lean=-0.5 if p.label == "left" else 0.5) for p in passages()]
    with Library.open(create=True) as library:
        library.add([*articles, NewArticle("An article with no lean.")], analyzer.embedder, "import")
    monkeypatch.setattr("prism_local.mining.corpus.embed_leads", lambda *arguments: pytest.fail("It embedded again."))
    said = mine()
    assert "Left out 1 of 61" in said and "dispersion over 0.15" in said and "topics use library`" in said
    run("topics", "use", "library")
    assert {topic.name for topic in Pack.load(chosen_pack()).topics} == {GUNS.name, CLIMATE.name}


def test_extending_adds_only_what_is_new_and_keeps_the_rest_as_it_was(tmp_path, analyzer, answers):
    known = Topic("mine", "Banning guns", GUNS.left, "Gun bans violate owners' rights.", extra={"note": "Mine"})
    (tmp_path / "old.json").write_bytes(Pack("old", analyzer.embedder.name, [known]).to_bytes())
    arguments = (write_corpus(tmp_path / "corpus.csv"), "-k", 2, "--no-check", "--extend")
    mine(*arguments, tmp_path / "old.json", "-o", tmp_path / "new.json")
    kept, added = Pack.load(tmp_path / "new.json").topics
    assert (kept, kept.extra, added.name) == (known, known.extra, CLIMATE.name)
    assert "gun" not in answers[0].lower()
    assert "No new topic" in mine(*arguments, tmp_path / "new.json", "-o", tmp_path / "newer.json")
    assert list(tmp_path.glob("newer*")) == []


def test_a_torn_journal_keeps_its_whole_answers(tmp_path, answers):
    journal, headlines = tmp_path / "answers.jsonl", (["Gun laws must tighten"], ["Hands off our rifles"], 0)
    TopicWriter(find_gguf(SMALL_LLM), journal, 0).write(*headlines)
    journal.write_text(journal.read_text() + '\n["torn')
    assert TopicWriter(find_gguf(SMALL_LLM), journal, 0).write(*headlines) == GUNS
    assert len(answers) == 1


@pytest.fixture(scope="module")
def check(analyzer):
    return DraftCheck(analyzer.reader, analyzer.embedder).fault


@pytest.mark.parametrize(
    ("draft", "fault"),
    [
        (None, "unfinished answer"),
        (Draft(GUNS.name, GUNS.right, GUNS.left), "indicators are swapped"),
        (GUNS._replace(right="Military-style rifles should be outlawed."), "indicators do not disagree"),
        (Draft("The minimum wage", "Wages should rise.", "Wages should not rise."), "not about its articles"),
        (GUNS._replace(left="Senate takes up a ban on assault weapons after the shooting."), "copied from a headline"),
        (GUNS._replace(right=GUNS.left), "indicators are the same"),
    ],
)
def test_a_faulty_draft_is_asked_for_again_and_then_dropped(analyzer, check, draft, fault):
    titles = ["Senate takes up a ban on assault weapons after the shooting", "Gun owners rally against the ban"]
    documents = [Document(title, "", lean) for title, lean in zip(titles, (-1, 1), strict=True)]
    cluster = Cluster(np.arange(2), unit(analyzer.embedder.embed(titles).sum(axis=0)), 1.0)

    class Writer:
        def write(self, left, right, attempt):
            return GUNS if attempt else draft

    miner = Miner(analyzer.embedder, check)
    miner.describe([cluster], documents, Writer(), attempts=1)
    assert (miner.topics, miner.dropped) == ([], {fault: 1})
    miner.describe([cluster, cluster], documents, Writer(), attempts=2)
    assert [topic.left for topic in miner.topics] == [GUNS.left] and miner.dropped["duplicate"] == 1


def test_an_answer_is_tidied_and_one_cut_short_is_refused():
    start = "Issue: Taxes\nLiberals argue that taxes are low and that the rich should pay.\nConservatives argue that "
    assert read_answer(f"{start}they are high.") == (
        "Taxes",
        "Taxes are low and the rich should pay.",
        "They are high.",
    )
    assert read_answer(f"{start}they are") is None
    assert read_answer(f"{start}{'x' * 201}.") is None


def test_only_large_contested_clusters_are_kept():
    groups = np.repeat([0, 1, 2], [40, 40, 5])
    vectors = unit(np.eye(8)[groups] + np.random.default_rng(0).normal(0, 0.01, (len(groups), 8)))
    leans = np.where(groups == 1, 1, np.resize([-1, 1], len(groups)))
    (cluster,) = contested_clusters(vectors, leans, [3, 3], min_size=10, min_dispersion=0.5, seed=0)
    assert sorted(cluster.members) == [*range(40)] and cluster.dispersion == 1


def test_the_plan_follows_the_corpus_unless_told():
    three, five = np.resize([-1, 0, 1], 5000), np.resize([-1, -0.5, 0, 0.5, 1], 300)
    large, small = (make_plan(leans, (), None, None, None) for leans in (three, five))
    assert (large.grains, large.min_size, round(large.min_dispersion, 2), large.limit) == ([17, 85], 20, 0.4, 50)
    assert (small.grains, small.min_size, round(small.min_dispersion, 2), small.limit) == ([4, 21], 7, 0.3, 30)
    told = make_plan(three, (60, 560), 15, 0.0, None)
    assert (told.grains, told.min_size, told.min_dispersion, told.limit) == ((60, 560), 15, 0.0, None)


@pytest.mark.parametrize(
    "content",
    [
        "title,text,lean\nA,Café one,left\nB,Two,1\n",
        "\ufeffMy corpus;;\r\n;;\r\nHeadline;Content;Bias\r\nA;Café one;Left\r\n;;\r\nB;Two;1,0\r\n",
        'Lean\tText\tTitle\n-2\t"Café\none"\tA\n2\tTwo\tB\n\tNo lean\tC\n1\t\tD',
        '{"Title": "A", "text": "Café one", "lean": 1}\n\n{"title": "B", "text": "Two", "lean": 5}\n',
    ],
)
def test_a_corpus_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "corpus").write_bytes(content.encode())
    assert read_corpus(tmp_path / "corpus", Columns(), None) == [Document("A", "Café one", -1), Document("B", "Two", 1)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("text\nOne", "unlabelled"), ("text,lean\nOne,up", "line 2: The lean is 'up'"), ("text,lean\n,left", "is empty")],
)
def test_a_bad_corpus_names_its_fault(tmp_path, content, cause):
    (tmp_path / "corpus").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_corpus(tmp_path / "corpus", Columns(), None)


@pytest.mark.parametrize(
    ("leans", "cause"),
    [
        (["left", "right"] * 5, "too small: it has 10"),
        ([""] * 50, "unlabelled"),
        (["left"] * 49 + ["right"], "one-sided: 49 articles lean left and 1 right"),
        (["center"] * 50, "every article is center"),
    ],
)
def test_a_corpus_that_cannot_be_mined_is_told_why(tmp_path, leans, cause):
    corpus = write_corpus(tmp_path / "corpus.csv", [(f"Story {number}.", lean) for number, lean in enumerate(leans)])
    assert cause in mine(corpus, "-o", tmp_path / "pack.json", fails=True)
    assert list(tmp_path.iterdir()) == [corpus]


def test_an_empty_or_unlabelled_library_is_told_why(analyzer):
    assert "the library is empty" in mine(fails=True)
    with Library.open(create=True) as library:
        library.add([NewArticle("An article with no lean.")], analyzer.embedder, "import")
    assert "unlabelled" in mine(fails=True)


def test_mining_never_overwrites_a_file(tmp_path):
    corpus = write_corpus(tmp_path / "corpus.csv")
    assert "exists" in mine(corpus, "-o", corpus, fails=True)


def test_a_missing_or_broken_llm_is_named(tmp_path):
    with pytest.raises(ModelError, match="neither a file nor a hub name"):
        find_gguf(str(tmp_path / "missing.gguf"))
    (tmp_path / "broken.gguf").write_text("not a model")
    with pytest.raises(ModelError, match="cannot load"):
        TopicWriter(tmp_path / "broken.gguf", tmp_path / "answers.jsonl", 0)
