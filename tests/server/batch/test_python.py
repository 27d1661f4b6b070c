import pickle
from itertools import cycle, islice

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from prism_local import InputError, PrismError
from prism_local.batch import transformer
from prism_local.batch.transformer import PrismVectorizer
from support.corpora import TEXTS


def test_reports_come_lazily_and_a_bad_text_does_not_stop_them(analyzer):
    texts = cycle([TEXTS[0], "", None, "Half \ud83d", TEXTS[1]])
    reports = list(islice(analyzer.analyze_many(texts, sensitivity="cautious"), 5))
    assert [report.status for report in reports] == ["ok", "error", "error", "error", "ok"]
    assert "empty" in reports[1].problem and "NoneType" in reports[2].problem
    assert [report.to_dict()["summary"] is None for report in reports] == [False, True, True, True, False]
    assert reports[4] == analyzer.analyze(TEXTS[1], sensitivity="cautious")


def test_a_wrong_call_raises_at_once(analyzer):
    with pytest.raises(InputError, match="list of texts"):
        analyzer.analyze_many("One text.")
    with pytest.raises(InputError, match="sensitivity"):
        analyzer.analyze_many([], sensitivity="max")


@pytest.fixture
def vectorizer(analyzer, monkeypatch):
    monkeypatch.setattr(transformer, "_loaded", {("cpu", None, analyzer.pack.version): analyzer})
    return PrismVectorizer(m=2, device="cpu")


def test_the_transformer_gives_the_embeddings(vectorizer, analyzer):
    matrix = vectorizer.fit_transform(np.array([TEXTS[1], "", "Это не английский текст, и он не будет прочитан."]))
    assert (matrix[0].toarray()[0] == analyzer.embed(TEXTS[1], 2)).all()
    assert matrix[0].min() < 0 and matrix[0].nnz <= 2 and not matrix[1:].nnz
    assert list(vectorizer.get_feature_names_out()) == [topic.name for topic in analyzer.pack.topics]
    assert vectorizer.transform([]).shape == (0, len(analyzer.pack.topics))


def test_a_pipeline_can_be_cloned_and_pickled(vectorizer):
    pipeline = clone(make_pipeline(vectorizer, LogisticRegression())).fit(TEXTS, [0, 1, 0])
    stored = pickle.dumps(pipeline)
    assert len(stored) < 1_000_000
    assert (pickle.loads(stored).predict_proba(TEXTS) == pipeline.predict_proba(TEXTS)).all()


def test_the_transformer_refuses_what_would_give_wrong_rows(vectorizer):
    with pytest.raises(NotFittedError):
        vectorizer.transform(TEXTS)
    vectorizer.fit()
    for texts, cause in [("One text.", "list"), (np.array([TEXTS]), "single column"), ([TEXTS[0], np.nan], "Text 1")]:
        with pytest.raises(InputError, match=cause):
            vectorizer.transform(texts)
    for model in ("hierbias", "prism", "embedder"):
        vectorizer.fit().versions_[model] = "older"
        with pytest.raises(PrismError, match="changed"):
            vectorizer.transform(TEXTS)
