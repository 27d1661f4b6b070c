"""Holds the served int8 models against the same checkpoints in torch, at full precision."""

import numpy as np
import pytest
import torch

from prism_models.hierbias.aggregator import CONTEXT
from prism_models.runtime.checkpoint import SHIPPED, Manifest
from prism_models.runtime.layers import sigmoid
from prism_train.backbone import Backbone
from prism_train.data.sentences import unlabelled
from prism_train.data.stance import load_checks
from prism_train.hierbias.model import HierBiasModel
from prism_train.prism.model import Pair, ReaderModel

TEXTS = [check.text for check in load_checks("valid")]


def shipped(kind, model_class):
    manifest = Manifest.load(SHIPPED / kind)
    model = model_class(Backbone(manifest.base, manifest.training["rank"], manifest.training["layers"], manifest.depth))
    model.load(SHIPPED / kind)
    return model.eval().requires_grad_(False)


@pytest.fixture(scope="module")
def reader():
    return shipped("prism", ReaderModel)


def test_the_first_reading_gives_the_same_probabilities(analyzer):
    model, texts = shipped("hierbias", HierBiasModel), [t for t in TEXTS[::5] if len(unlabelled(t).lines) <= CONTEXT]
    served = sigmoid(np.array([r.logits.bias for text in texts for r in analyzer.read(text).sentences]))
    exact = torch.cat([model.heads.bias(model([unlabelled(text).lines])) for text in texts]).sigmoid().numpy()
    assert len(exact) > 200 and (exact > 0.5).sum() > 20
    assert np.mean((served > 0.5) == (exact > 0.5)) >= 0.98 and np.abs(served - exact).mean() < 0.02


def test_the_second_reading_gives_the_same_probabilities(analyzer, reader):
    readings = [reading for text in TEXTS[:120:20] for reading in analyzer.read(text).sentences]
    served = sigmoid(np.array([logits.bias for logits in analyzer.second_reading.read(readings)]))
    assert np.abs(served - reader.bias([r.line.text for r in readings]).sigmoid().numpy()).mean() < 0.03


def test_the_reader_gives_the_same_relations(analyzer, reader):
    pairs = []
    for text in TEXTS[:120:15]:
        topic = analyzer.pack.topics[analyzer.find(text).retrieved.whole.argmax()]
        pairs += [(text, topic.left), (text, topic.right)]
    exact = reader([Pair(*pair, 0) for pair in pairs]).softmax(dim=1).numpy()
    assert np.abs(np.array(analyzer.reader.relations(pairs)) - exact).mean() < 0.03
