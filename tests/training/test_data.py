import functools
import hashlib
import http.server
import io
import json
import tarfile
import threading
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from prism_local.extraction import extract_article
from prism_models.hierbias.classes import TYPES
from prism_models.runtime.files import file_hash
from prism_train.data.allsides import TEST_OUTLETS, load_articles, sample_articles
from prism_train.data.babe import load_babe
from prism_train.data.basil import load_basil
from prism_train.data.columns import load_columns, load_filed
from prism_train.data.download import download, pinned_sources
from prism_train.data.files import DataError, read_labels
from prism_train.data.news2025 import load_news
from prism_train.data.sentences import fingerprint, unlabelled
from prism_train.data.stance import load_checks, load_indicators, load_written
from prism_train.hierbias.plan import load_sources

SOURCES = {source.file: source for source in pinned_sources()}


@pytest.fixture
def mirror(tmp_path):
    """Serves `tmp_path / "upstream"` on loopback. Yields its address and a function that puts a source there."""

    def put(source, content):
        path = tmp_path / source.url("upstream")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "upstream")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", put
        server.shutdown()


def archive(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def test_a_downloaded_file_is_checked_kept_and_loaded(mirror, tmp_path):
    address, put = mirror
    content, data = b"text,label\nA plain sentence.,0\n", tmp_path / "data"
    source = replace(SOURCES["babe/babe_test_annomatic.csv"], sha256=hashlib.sha256(content).hexdigest())
    with pytest.raises(DataError, match="404"):
        download(source, data, address)
    put(source, b"something else")
    with pytest.raises(DataError, match="hash differs"):
        download(source, data, address)
    assert not list((data / "babe").iterdir())
    put(source, content)
    download(source, data, address)
    put(source, b"not asked for again")
    download(source, data, address)
    assert [document.text for document in load_babe(data, "test")] == ["A plain sentence."]


def test_a_downloaded_archive_is_checked_and_loaded(mirror, tmp_path):
    address, put = mirror
    source = SOURCES["allsides/Article-Bias-Prediction.tar.gz"]
    record = {"ID": "a", "url": "https://www.bbc.co.uk/a", "source": "", "bias": 1, "title": "", "date": ""}
    root = f"Article-Bias-Prediction-{source.commit}/data"
    content = archive(
        {
            f"{root}/jsons/a.json": json.dumps(record | {"content_original": "Text."}),
            f"{root}/splits/media/test.tsv": "ID\tbias\na\t1\n",
        }
    )
    put(source, content[:-20])
    with pytest.raises(DataError, match="Could not download"):
        download(source, tmp_path / "data", address)
    put(source, content)
    download(source, tmp_path / "data", address)
    assert [(a.text, a.lean) for a in sample_articles(tmp_path / "data", "test")] == [("Text.", 0)]


def test_missing_data_says_how_to_get_it(tmp_path):
    with pytest.raises(DataError, match="prism-train download"):
        load_basil(tmp_path, "test")


def test_the_pinned_hashes_are_those_of_the_real_files(shared_data):
    assert all(file_hash(shared_data / s.file) == s.sha256 for s in SOURCES.values() if s.sha256)


def test_no_test_sentence_is_trained_on(shared_data):
    babe, basil = load_babe(shared_data, "test"), load_basil(shared_data, "test")
    assert (len(babe), len(basil)) == (1000, 60)
    test = {fingerprint(sentence.text) for document in babe + basil for sentence in document.sentences}
    sources = load_sources(shared_data, 40_000, 0)
    documents = [document for part in (sources.annolexical, *sources.sets.values()) for document in part]
    assert not test & {fingerprint(s.text) for d in documents for s in d.sentences if s.biased is not None}


def test_no_test_outlet_is_trained_on(shared_data):
    articles = load_articles(shared_data)
    assert Counter(article.outlet for article in sample_articles(shared_data, "test")) == dict.fromkeys(
        TEST_OUTLETS, 100
    )
    assert not {article.outlet for article in articles.values() if article.split in ("train", "valid")} & TEST_OUTLETS
    labelled = {row["article"] for row in read_labels("bias/*.tsv") + read_labels("stance/passages.tsv")}
    assert {articles[key].split for key in labelled} == {"train", "valid"}
    trained = [filed.article for load in (load_filed, load_columns) for filed in load(shared_data, "train")]
    assert not {article.outlet for article in trained} & TEST_OUTLETS


def test_no_story_of_2025_is_in_two_splits(shared_data):
    splits = {(a.story, a.split) for a in load_news(shared_data).values() if a.split != "unused"}
    assert len(splits) == len(dict(splits)) and {*dict(splits).values()} == {"train", "valid", "test"}


def test_no_example_of_the_product_is_trained_on():
    root = Path(__file__).parents[2]
    files = [*root.glob("server/prism_local/web/static/sample*.txt"), root / "docs/topics.md"]
    texts = [path.read_text("utf-8") for path in files]
    texts.append(extract_article((root / "tests/extension/pages/column.html").read_bytes()).text)
    examples = {fingerprint(s.text) for text in texts for s in unlabelled(text).sentences if len(s.text) > 40}
    written = "|".join(fingerprint(row.get("text", "")) for row in read_labels("written/*.tsv"))
    assert len(examples) > 30 and not [example for example in examples if example in written]


def test_the_projects_labels_are_well_formed():
    rows = read_labels("bias/*.tsv")
    assert min(sum(row["type"] == kind for row in rows) for kind in TYPES) >= 150
    assert len({(row["article"], row["split"]) for row in rows}) == len({row["article"] for row in rows})
    written = load_written()
    assert {passage.issue for passage in written} == {*load_indicators(), "-"}
    assert not {passage.text for passage in written} & {check.text for check in load_checks("test")}
