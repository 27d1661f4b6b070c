from collections import Counter

import torch

from prism_models.reader import HOLDS
from prism_models.runtime.hub import pin
from prism_train.backbone import Backbone
from prism_train.data.allsides import Article
from prism_train.prism import weak
from prism_train.prism.model import ReaderModel


def test_the_papers_labels_and_loss(analyzer, tiny_base, monkeypatch):
    texts = {-1: "The Senate debated gun laws.", 0: "The House debated gun laws.", 1: "Texas debated gun laws."}
    articles = [Article("", f"{lean}.example", lean, "", text, "", "", "train") for lean, text in texts.items()]
    monkeypatch.setattr(weak, "sample_articles", lambda *_: articles)
    pairs = weak.weak_pairs(None, analyzer.pack, seed=0)
    guns = next(topic for topic in analyzer.pack.topics if topic.id == "guns")
    assert Counter(pair.passage for pair in pairs) == dict.fromkeys(texts.values(), 4)
    assert {pair[:2] for pair in pairs if pair.relation == HOLDS} == {(texts[-1], guns.left), (texts[1], guns.right)}
    model = ReaderModel(Backbone(pin(str(tiny_base)), 2, 1), paper_loss=True).eval()
    errors = model(pairs).softmax(dim=1)[:, HOLDS] - torch.tensor([float(pair.relation == HOLDS) for pair in pairs])
    assert torch.allclose(model.loss(pairs), errors.square().mean())
