"""Fits retrieval: what the vectors of news are like, and a small network that corrects each topic's importance."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from prism_local.stance.topics import line_weights
from prism_local.text.sentences import split_sentences
from prism_models.pack import Pack
from prism_models.prism.retrieval import TopicIndex, topic_vectors
from prism_models.runtime.checkpoint import Tensors
from prism_models.runtime.embedder import Embedder, unit
from prism_train.data.columns import load_columns, load_filed
from prism_train.data.files import read_labels
from prism_train.data.stance import load_issue_topics, load_topic_passages, load_written

HIDDEN, EPOCHS, BATCH, RATE, DECAY, DROPOUT = 768, 30, 128, 2e-3, 0.1, 0.35
LINE, SHARPNESS = 0.24, 15.0
"""A topic that fits is pushed above the line, and any other below it. Equation 1 alone puts the line about there."""
JOINED = 0.5
"""For each example, an epoch has this many texts that are made of two, and that are about the topics of both."""
RIDGE = 0.3
GAIN = 5.0
"""Brings the network's input to a size at which it learns quickly."""
PER_STORY = 25
READ_SENTENCES = {"filed": 12, "columns": 40}
"""The training articles were labelled from their beginnings, and the columns whole."""


@dataclass(frozen=True)
class Example:
    title: str
    sentences: list[str]
    topics: list[str]


def load_examples(data: Path) -> list[Example]:
    def example(title: str, text: str, topics: list[str], most: int | None = None) -> Example:
        return Example(title, [text[start:end] for start, end, _ in split_sentences(text)][:most], topics)

    examples, told = [], dict[str, int]()
    for name, load in (("filed", load_filed), ("columns", load_columns)):
        for filed in load(data, "train"):
            article = filed.article
            told[article.story] = told.get(article.story, 0) + 1
            if not article.story or told[article.story] <= PER_STORY:
                examples.append(example(article.title, article.text, filed.topics, READ_SENTENCES[name]))
    examples += [example(r["title"], r["text"], r.get("topics", "").split()) for r in read_labels("written/*leads.tsv")]
    examples += [example("", passage.text, [passage.issue]) for passage in load_topic_passages()]
    topic_of = load_issue_topics()
    for passage in load_written()[::3]:
        if passage.issue in topic_of or passage.label == "unrelated":
            examples.append(example("", passage.text, [topic_of[passage.issue]] if passage.issue in topic_of else []))
    return examples


def fit_retrieval(examples: Sequence[Example], pack: Pack, embedder: Embedder, seed: int) -> Tensors:
    ids, rng = [topic.id for topic in pack.topics], random.Random(seed)
    examples = [example for example in examples if set(example.topics) <= set(ids)]
    texts = sorted({text for example in examples for text in (example.title, *example.sentences) if text})
    vectors = dict(zip(texts, embedder.embed(texts), strict=True))

    def views() -> np.ndarray:
        return unit(np.array([_view(example, vectors.__getitem__, rng) for example in examples]))

    targets = topic_vectors(pack.topics, embedder)
    heads = _describe(views()[[bool(example.title) for example in examples]]) | {"retrieval.trained": targets[0]}
    index = TopicIndex(targets, heads)
    fits, main = (torch.tensor([[i in e.topics[:most] for i in ids] for e in examples]).float() for most in (None, 1))

    torch.manual_seed(seed)
    up, out = nn.Linear(targets.shape[-1], HIDDEN), nn.Linear(HIDDEN, len(ids))
    network = nn.Sequential(nn.Dropout(DROPOUT), up, nn.ReLU(), nn.Dropout(DROPOUT), out)
    optimizer = torch.optim.AdamW(network.parameters(), RATE, weight_decay=DECAY, fused=True)
    for epoch in range(EPOCHS):
        optimizer.param_groups[0]["lr"] = RATE * (1 - epoch / EPOCHS)
        pooled = views()
        first, second = torch.randint(len(examples), (2, int(JOINED * len(examples))))
        share = 0.35 + 0.3 * torch.rand(len(first), 1).numpy()
        centred = index.centred(np.concatenate([pooled, share * pooled[first] + (1 - share) * pooled[second]]))
        inputs, equation = torch.tensor(GAIN * centred), torch.tensor(index.equation(centred))
        labels = [torch.cat([own, torch.maximum(own[first], own[second])]) for own in (fits, main)]
        for batch in torch.randperm(len(inputs)).split(BATCH):
            optimizer.zero_grad()
            logits = SHARPNESS * (equation[batch] - LINE) + network(inputs[batch])
            _loss(logits, *(own[batch] for own in labels)).backward()
            optimizer.step()
    learnt = {
        "up.weight": up.weight * GAIN,
        "up.bias": up.bias,
        "out.weight": out.weight / SHARPNESS,
        "out.bias": out.bias / SHARPNESS,
    }
    return heads | {f"retrieval.{name}": weight.detach().half().numpy() for name, weight in learnt.items()}


def _describe(news: np.ndarray) -> Tensors:
    spread = np.cov(news.T)
    variances, axes = np.linalg.eigh(spread)
    whitening = axes / np.sqrt(variances + RIDGE * variances.mean()) @ axes.T
    described = {"centre": news.mean(axis=0), "spread": spread, "whitening": whitening}
    return {f"retrieval.{name}": np.ascontiguousarray(values, np.float32) for name, values in described.items()}


def _loss(logits: torch.Tensor, fits: torch.Tensor, main: torch.Tensor) -> torch.Tensor:
    """Each topic must be on its side of the line. A main one must also beat the line and all that do not fit."""
    each = functional.binary_cross_entropy_with_logits(logits, fits, reduction="sum")
    rivals = functional.pad(logits - 1e4 * fits, (0, 1)).logsumexp(dim=1, keepdim=True)
    ranked = (functional.softplus(rivals - logits) * main).sum() + rivals[main.sum(dim=1) == 0].sum()
    return (each / 2 + ranked) / len(logits)


def _view(example: Example, vector: Callable[[str], np.ndarray], rng: random.Random) -> np.ndarray:
    """The pooled vector of all of it, or of its beginning, with or without the headline."""
    sentences = example.sentences[: rng.choice([3, 6, None, None])]
    has_headline = bool(example.title) and rng.random() < 0.8
    texts = [example.title, *sentences] if has_headline else sentences
    return line_weights(texts, has_headline) @ np.array([vector(text) for text in texts])
