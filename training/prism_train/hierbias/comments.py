"""Fits the head that finds readers' comments, on real articles with model-written threads put below them."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from prism_local.text.document import Document
from prism_models.hierbias.model import HierBias, Line
from prism_models.runtime.checkpoint import Tensors
from prism_train.data.columns import NO_DISPUTE, load_columns, load_filed
from prism_train.data.files import read_labels

REPORTS, COLUMNS, SENTENCES, SPLICES = 110, 300, 36, 2000
"""How many reports and columns are read, how much of each, and how many texts are made of them."""
WIDTH, EPOCHS, BATCH, RATE, DECAY, DROPOUT = 32, 6, 24, 3e-3, 0.1, 0.75
RARITY = 2.5
"""Comments are much rarer than in these texts. This is taken off the log-odds."""

Example = tuple[torch.Tensor, torch.Tensor]
"""A text's vectors, and for each whether it is a comment's."""


def load_parts(data: Path, rng: random.Random) -> list[list[tuple[str, list[Line]]]]:
    """Reports, columns and threads, each with its topic. A column's later part is as likely as its beginning."""
    reports = rng.sample([filed for filed in load_filed(data, "train") if filed.article.story], REPORTS // 2)
    reports += rng.sample([filed for filed in load_filed(data, "train") if not filed.article.story], REPORTS // 2)
    columns = rng.sample([filed for filed in load_columns(data, "train") if filed.is_column], COLUMNS)
    parts = []
    for group in (reports, columns):
        split = [Document.split(filed.article.text, filed.article.title).lines for filed in group]
        cut = [lines[-SENTENCES:] if group is columns and rng.random() < 0.5 else lines[:SENTENCES] for lines in split]
        parts.append([((filed.topics or [NO_DISPUTE])[0], lines) for filed, lines in zip(group, cut, strict=True)])
    threads = read_labels("written/comments.tsv")
    return [*parts, [(row["issue"], Document.split(row["text"].replace("\\n", "\n\n")).lines) for row in threads]]


def splice(parts: Sequence[list[tuple[str, list[Line]]]], rng: random.Random) -> tuple[list[Line], int]:
    """A text, and where its comments begin. As often, a column follows, so that a turn to opinion is not enough."""
    reports, columns, threads = parts
    topic, article = rng.choice(rng.choice([reports, columns]))
    source = rng.choice([threads, threads, columns, columns, []])
    lines = article[: rng.randint(5, SENTENCES)] if source else article
    end = len(lines)
    if source:
        alike = [tail for own, tail in source if own == topic and tail is not article]
        tail = rng.choice(alike if alike and rng.random() < 0.7 else [tail for _, tail in source])
        openings = [at for at, line in enumerate(tail[: len(tail) // 2 + 1]) if line.opens_paragraph and line.number]
        lines = lines + tail[rng.choice(openings or [0]) :]
    first = int(bool(lines[0].number))
    return [line._replace(number=at) for at, line in enumerate(lines, first)], end if source is threads else len(lines)


def make_examples(model: HierBias, data: Path, seed: int) -> list[Example]:
    rng = random.Random(seed)
    parts = load_parts(data, rng)
    texts = sorted({line.text for group in parts for _, lines in group for line in lines})
    encoded = dict(zip(texts, model.encode(texts), strict=True))
    examples = []
    for _ in tqdm(range(SPLICES), "Comments", leave=False, disable=None):
        lines, start = splice(parts, rng)
        vectors, _ = model.in_context([encoded[line.text] for line in lines], lines)
        examples.append((torch.tensor(vectors), (torch.arange(len(lines)) >= start).float()))
    return examples


def fit_comments(examples: Sequence[Example], seed: int) -> Tensors:
    torch.manual_seed(seed)
    every = torch.cat([vectors for vectors, _ in examples])
    mean, deviation = every.mean(dim=0), every.std(dim=0)
    narrow, gru, out = nn.Linear(len(mean), WIDTH), nn.GRU(WIDTH, WIDTH), nn.Linear(WIDTH, 1)
    optimizer = torch.optim.AdamW(nn.ModuleList([narrow, gru, out]).parameters(), RATE, weight_decay=DECAY)
    for epoch in range(EPOCHS):
        optimizer.param_groups[0]["lr"] = RATE * (1 - epoch / EPOCHS)
        for batch in torch.randperm(len(examples)).split(BATCH):
            vectors, labels = (pad_sequence([examples[at][part] for at in batch], padding_value=-1) for part in (0, 1))
            states, _ = gru(narrow(functional.dropout((vectors - mean) / deviation, DROPOUT)).tanh())
            optimizer.zero_grad()
            functional.binary_cross_entropy_with_logits(
                out(states)[..., 0][labels >= 0], labels[labels >= 0]
            ).backward()
            optimizer.step()
    scaled = narrow.weight / deviation
    learnt: dict[str, tuple[Any, Any]] = {
        "narrow": (scaled, narrow.bias - scaled @ mean),
        "input": (gru.weight_ih_l0, gru.bias_ih_l0),
        "state": (gru.weight_hh_l0, gru.bias_hh_l0),
        "out": (out.weight, out.bias - RARITY),
    }
    return {
        f"comments.{name}.{part}": values.detach().numpy()
        for name, pair in learnt.items()
        for part, values in zip(("weight", "bias"), pair, strict=True)
    }
