import csv
import io
import json

import numpy as np
import pytest
from pyarrow import parquet
from scipy import sparse

from prism_local.batch import job
from prism_models.runtime.memo import clear_memos
from support.corpora import HEADLINE, TEXTS, VOICES, read_json_lines, write_corpus

GERMAN = "Der Stadtrat hat am Montag den neuen Haushalt beschlossen, obwohl viele Bürger dagegen waren."


@pytest.fixture
def mixed(tmp_path):
    rows = [{"id": "good", "title": "Guns", "text": TEXTS[1]}, {"text": " "}, {"text": GERMAN}]
    rows += [{"html": "<nav>Home</nav>"}, {"text": "x" * 500_001}, {"text": TEXTS[0]}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)) + "\n{broken\n")
    return tmp_path / "in.jsonl"


def test_each_row_gets_its_report_or_its_reason(batch, analyzer, mixed, tmp_path):
    result = batch(mixed, "-o", tmp_path / "out.jsonl")
    assert result.exit_code == 0 and "2 analysed, 1 with no article, 1 not in English, 3 failed" in result.stdout
    assert "7/7" in result.stderr
    rows = read_json_lines(tmp_path / "out.jsonl")
    assert rows[0] == {"row": 1, "id": "good", **analyzer.analyze(TEXTS[1], title="Guns").to_dict()}
    assert [row["status"] for row in rows[1:]] == [
        "error",
        "unsupported_language",
        "not_article",
        "error",
        "ok",
        "error",
    ]
    assert [row["summary"] is None for row in rows] == [row["status"] != "ok" for row in rows]
    assert rows[1]["problem"] == "line 2: The text is empty."
    assert "the limit is 500,000" in rows[4]["problem"] and "line 7" in rows[6]["problem"]
    assert (tmp_path / "out.jsonl").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("by", ["article", "sentence"])
def test_every_format_holds_the_same_rows(batch, mixed, tmp_path, by):
    for suffix in ("jsonl", "parquet", "csv"):
        assert batch(mixed, "-o", tmp_path / f"out.{suffix}", "--by", by).exit_code == 0
    rows = read_json_lines(tmp_path / "out.jsonl")
    assert len(rows) == {"article": 7, "sentence": 9}[by]
    assert parquet.read_table(tmp_path / "out.parquet").to_pylist() == rows
    assert not (tmp_path / "out.parquet.partial").exists()
    cells = read_csv(tmp_path / "out.csv")
    assert [(row["id"], row["status"]) for row in cells] == [(row["id"], row["status"]) for row in rows]
    if by == "article":
        assert [row["sentences"] for row in cells] == ["2", "", "", "", "", "2", ""]
    else:
        assert cells[6]["flagged"] == "True" and "reckless" in cells[6]["words"]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_voices_sources_and_the_headline_reach_every_layout(batch, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"headline": HEADLINE, "text": VOICES}))
    for by in ("article", "sentence"):
        for suffix in ("jsonl", "parquet", "csv"):
            batch(tmp_path / "in.jsonl", "-o", tmp_path / f"{by}.{suffix}", "--by", by)
        rows = read_json_lines(tmp_path / f"{by}.jsonl")
        assert parquet.read_table(tmp_path / f"{by}.parquet").to_pylist() == rows
        assert all(row["headline"]["flagged"] for row in rows)
        for cells in read_csv(tmp_path / f"{by}.csv"):
            assert (cells["headline.text"], cells["headline.marked"]) == (HEADLINE, "True")
            assert "idiotic" in cells["headline.words"]
    names = ("flagged", "marked", "voice", "speaker", "source", "source_named", "in_article")
    assert [tuple(rows[at][name] for name in names) for at in (1, 3, 4, 5)] == [
        (True, False, "quoted", "Ann Reyes", "Ann Reyes", True, True),
        (False, False, "reported", "officials", "officials", False, True),
        (True, True, "writer", None, None, None, True),
        (False, False, "writer", None, None, None, False),
    ]
    assert [cells["voice"] for cells in read_csv(tmp_path / "sentence.csv")] == [row["voice"] for row in rows]
    [cells] = read_csv(tmp_path / "article.csv")
    assert [cells[name] for name in ("flagged", "marked", "quoted", "reported", "set_aside")] == list("21121")
    assert json.loads(cells["sources"])[0] == {"name": "Ann Reyes", "named": True, "sentences": 2}


@pytest.mark.parametrize(
    ("by", "released"),
    [
        ("article", "title,url,sentences,flagged,biased_share,lean,topics,sensitivity,hierbias,prism,pack"),
        ("sentence", "sentence,text,start,end,bias,flagged,type,words,quoted,topics"),
    ],
)
def test_released_columns_keep_their_places(batch, tmp_path, by, released):
    batch(write_corpus(tmp_path / "in.jsonl", 1), "-o", tmp_path / "out.csv", "--by", by)
    assert (tmp_path / "out.csv").read_text("utf-8-sig").startswith(f"row,id,status,problem,{released},")


def test_a_pages_title_and_block_quotation_reach_the_analyzer(batch, tmp_path):
    quotation = "<blockquote><p>This reckless, idiotic scheme is a disgraceful betrayal.</p></blockquote>"
    page = f"<article><h1>Pier to close</h1><p>{TEXTS[2]} Residents sent this statement:</p>{quotation}</article>"
    (tmp_path / "in.jsonl").write_text(json.dumps({"html": page}))
    batch(tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl")
    [row] = read_json_lines(tmp_path / "out.jsonl")
    assert (row["headline"]["text"], row["sentences"][-1]["voice"]) == ("Pier to close", "quoted")
    assert (row["summary"]["flagged"], row["summary"]["marked"]) == (1, 0)


def test_articles_share_the_encoders_batches_and_score_as_they_do_alone(batch, analyzer, tmp_path, monkeypatch):
    texts = [f"The council read item {number} aloud{', and then it voted' * (number % 3)}." for number in range(10)]
    (tmp_path / "in.jsonl").write_text("\n".join(json.dumps({"title": text[:23], "text": text}) for text in texts))
    sizes, encode = [], analyzer.hierbias.encode._compute
    monkeypatch.setattr(
        analyzer.hierbias.encode, "_compute", lambda lines: (sizes.append(len(lines)), encode(lines))[1]
    )
    clear_memos()
    batch(tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl")
    assert sizes == [16, 4]
    clear_memos()
    alone = [analyzer.analyze(text, title=text[:23]).to_dict()["sentences"] for text in texts]
    assert [row["sentences"] for row in read_json_lines(tmp_path / "out.jsonl")] == alone


def test_a_fault_in_one_article_spoils_no_other_of_its_group(batch, analyzer, tmp_path, monkeypatch):
    def failing(function, word):
        return lambda given: 1 / 0 if word in str(given) else function(given)

    monkeypatch.setattr(analyzer.hierbias, "encode", failing(analyzer.hierbias.encode, "encoder"))
    monkeypatch.setattr(job, "extracted", failing(job.extracted, "parser"))
    rows = [{"text": "It trips the encoder."}, {"html": "<p>It trips the parser.</p>"}, {"text": TEXTS[2]}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    batch(tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl")
    assert [row["status"] for row in read_json_lines(tmp_path / "out.jsonl")] == ["error", "error", "ok"]


@pytest.mark.parametrize("by", ["article", "sentence"])
def test_the_users_own_columns_stand_beside_ours(batch, tmp_path, by):
    (tmp_path / "in.csv").write_text("id,text,lean,status,,note,note,\n1,It rained.,-1,draft,x,=1+1,b,\n2,,2,,,,,\n")
    for suffix in ("jsonl", "parquet", "csv"):
        batch(tmp_path / "in.csv", "-o", tmp_path / f"out.{suffix}", "--by", by)
    good, bad = rows = read_json_lines(tmp_path / "out.jsonl")
    assert good["input"] == {"lean": "-1", "status": "draft", "column 5": "x", "note": "=1+1", "note (7)": "b"}
    assert (good["status"], bad["status"], bad["input"]["lean"], bad["input"]["note"]) == ("ok", "error", "2", None)
    assert parquet.read_table(tmp_path / "out.parquet").to_pylist() == rows
    first = read_csv(tmp_path / "out.csv")[0]
    assert first.items() > {"status": "ok", "input.status": "draft", "input.lean": "-1", "input.note": "'=1+1"}.items()


def test_own_columns_keep_their_types_where_they_have_one(batch, tmp_path):
    rows = [{"text": "It rained.", "n": 1, "x": 1, "mixed": 1}, {"text": "", "x": 0.5, "mixed": "a", "tags": ["é"]}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    batch(tmp_path / "in.jsonl", "-o", tmp_path / "out.parquet")
    assert parquet.read_table(tmp_path / "out.parquet")["input"].to_pylist() == [
        {"n": 1, "x": 1.0, "mixed": "1", "tags": None},
        {"n": None, "x": 0.5, "mixed": "a", "tags": '["é"]'},
    ]


def test_embeddings_have_a_row_for_each_article(batch, analyzer, mixed, tmp_path):
    assert batch(mixed, "-o", tmp_path / "out.csv", "--embeddings", tmp_path / "e.npz").exit_code == 0
    expected = np.zeros((7, len(analyzer.pack.topics)), np.float32)
    expected[[0, 5]] = analyzer.embed(TEXTS[1], title="Guns"), analyzer.embed(TEXTS[0])
    assert expected.any() and (sparse.load_npz(tmp_path / "e.npz").toarray() == expected).all()
    assert list(np.load(tmp_path / "e.npz")["topics"]) == [topic.name for topic in analyzer.pack.topics]


@pytest.mark.parametrize("by", ["article", "sentence"])
def test_no_cell_can_run_as_a_formula(batch, tmp_path, by):
    texts = ["=SUM(1,2)", "+1 for this", "-2+3", "@cmd", "So;=1+1;", "So\t=1+1", "So\n=1+1"]
    (tmp_path / "in").write_text("\n".join(json.dumps({"id": text, "title": text, "text": text}) for text in texts))
    batch(tmp_path / "in", "-o", tmp_path / "out.csv", "--by", by)
    written = (tmp_path / "out.csv").read_text("utf-8-sig")
    assert "'=SUM(1,2)" in written
    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(written), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-2+", "@"))]


def test_a_run_in_which_nothing_could_be_analysed_fails(batch, tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n1,\n")
    assert batch(tmp_path / "in.csv", "-o", tmp_path / "out.csv").exit_code == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "out.xlsx"], ".jsonl, .csv or .parquet"),
        (["-o", "nowhere/out.csv"], "no folder nowhere"),
        (["-o", "out.csv", "--embeddings", "e.csv"], ".npz"),
        (["-o", "out.csv", "--text-column", "story"], "no `story` column"),
        (["-o", "out.csv", "--ray", "local"], "running cluster"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_written(batch, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    result = batch(write_corpus(tmp_path / "in.jsonl", 1), *options)
    assert result.exit_code == 1 and cause in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]
