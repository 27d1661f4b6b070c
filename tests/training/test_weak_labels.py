import torch
from prism_models.prism.cross_encoder import HOLDS, UNRELATED

from prism_models.runtime.hub import pin
from prism_train.backbone import Backbone
from prism_train.data.allsides import Article
from prism_train.prism.model import CrossEncoderModel
from prism_train.prism.weak import weak_pairs


def test_the_papers_labels_and_loss(analyzer, tiny_base):
    articles = [Article("", "", lean, "", "The Senate debated gun laws.", "", "", "train") for lean in (-1, 0, 1)]
    pairs = weak_pairs(articles, analyzer.pack, analyzer.embedder, seed=0)
    targets = torch.tensor([1.0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0])
    assert [pair.relation == HOLDS for pair in pairs] == targets.tolist()
    assert [pair.relation == UNRELATED for pair in pairs[:4]] == [False, False, True, True]
    assert "gun" in pairs[0].indicator.lower()
    model = CrossEncoderModel(Backbone(pin(str(tiny_base)), 2, 1), paper_loss=True)
    assert torch.allclose(model.loss(pairs), (model(pairs).softmax(dim=1)[:, HOLDS] - targets).square().mean())
