"""Holds the served int8 models against the same checkpoints in torch, at full precision."""

import numpy as np
import torch
from prism_models.hierbias.leaders import hide_leaders

from prism_models.hierbias.aggregator import CONTEXT
from prism_models.runtime.checkpoint import SHIPPED, Manifest
from prism_models.runtime.layers import sigmoid, softmax
from prism_train.backbone import Backbone
from prism_train.data.sentences import Labelled
from prism_train.data.stance import load_checks
from prism_train.hierbias.model import HierBiasModel, Window
from prism_train.prism.model import CrossEncoderModel, Pair


def shipped(kind, model_class):
    manifest = Manifest.load(SHIPPED / kind)
    model = model_class(Backbone(manifest.base, manifest.training["rank"], manifest.training["layers"]))
    model.load(SHIPPED / kind)
    return model.eval().requires_grad_(False)


def test_the_same_flag_on_99_percent_of_sentences(analyzer):
    model, settings = shipped("hierbias", HierBiasModel), analyzer.hierbias.settings
    texts = [analyzer.sentences(check.text) for check in load_checks("valid")]
    texts = [sentences for sentences in texts if 1 < len(sentences) <= CONTEXT]
    served = [sentence for sentences in texts for sentence in sentences]
    windows = [Window([Labelled(hide_leaders(sentence.text)) for sentence in sentences]) for sentences in texts]
    reference = torch.cat([model(windows[at : at + 12]) for at in range(0, len(windows), 12)]).numpy()
    slope, intercept = settings["in_article"]
    probabilities = sigmoid(slope * reference + intercept)
    flags = probabilities >= settings["thresholds"]["balanced"]
    assert len(flags) > 1000 and flags.sum() > 100
    assert np.mean(flags == [sentence.flagged for sentence in served]) >= 0.99
    assert np.abs(probabilities - [sentence.bias for sentence in served]).mean() < 0.02


def test_the_cross_encoder_gives_the_same_probabilities(analyzer):
    pairs = []
    for check in load_checks("valid")[:120:6]:
        topic = analyzer.pack.topics[analyzer.retrieve(check.text).ranking[0]]
        pairs += [(check.text, topic.left), (check.text, topic.right)]
    reference = shipped("prism", CrossEncoderModel)([Pair(*pair, 0) for pair in pairs]).softmax(dim=1).numpy()
    assert np.abs(softmax(np.array(analyzer.cross_encoder.logits(pairs))) - reference).mean() < 0.02
