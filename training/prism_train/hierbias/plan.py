"""What the sentence encoder reads, in order."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from prism_models.hierbias.aggregator import CONTEXT
from prism_train.data.babe import load_annolexical, load_babe
from prism_train.data.basil import load_basil
from prism_train.data.polnear import load_polnear
from prism_train.data.sentences import Document, Labelled, fingerprint, unlabelled
from prism_train.data.stance import SIDES, load_written
from prism_train.data.typed import load_typed
from prism_train.data.voices import load_voices, load_written_sentences
from prism_train.hierbias.losses import Window
from prism_train.swapping import Swap

SHARES = {"typed": 0.5, "polnear": 0.33, "passages": 0.09}
"""How much of these sets an epoch draws. It has all of the others."""
TWINNED = 0.6
"""The share of the windows with labels of bias that are read a second time with the camps' names swapped."""


@dataclass(frozen=True)
class Sources:
    sets: dict[str, list[Document]]
    annolexical: list[Document] = field(default_factory=list)
    """Read once, before the epochs."""


def load_bias_sets(data: Path) -> dict[str, list[Document]]:
    """The training data for bias. A sentence that is also in a test or validation set keeps no label."""
    loaders = {"babe": load_babe, "basil": load_basil, "typed": load_typed, "voices": load_voices}
    held_out = [document for load in loaders.values() for part in ("valid", "test") for document in load(data, part)]
    sets = {name: _cleared(load(data, "train"), held_out) for name, load in loaders.items()}
    return sets | {"written": load_written_sentences()}


def load_sources(data: Path, annolexical: int, seed: int) -> Sources:
    extra = load_annolexical(data) if annolexical else []
    extra = random.Random(seed).sample(extra, min(annolexical, len(extra)))
    return Sources(
        load_bias_sets(data) | {"polnear": load_polnear(data, "train"), "passages": _passages()},
        _cleared(extra, load_babe(data, "valid") + load_babe(data, "test")),
    )


def make_plan(sources: Sources, epochs: int, batch: int, seed: int, swap: bool = True) -> list[list[Window]]:
    """Batches of about `batch` sentences."""
    rng = random.Random(seed)
    runs = list(_runs(sources.annolexical, rng))
    for _ in range(epochs):
        mixed = [
            run for name, part in sources.sets.items() for run in _runs(part, rng) if rng.random() < SHARES.get(name, 1)
        ]
        runs += rng.sample(mixed, len(mixed))
    return list(_batches((twinned(run, rng, TWINNED if swap else 0) for run in runs), batch))


def twinned(run: Sequence[Labelled], rng: random.Random, chance: float) -> Window:
    if rng.random() >= chance or all(sentence.biased is None for sentence in run):
        return Window(run)
    twin = list(map(Swap(rng).sentence, run))
    return Window(run) if twin == list(run) else Window(*rng.sample([run, twin], 2))


def full_runs(documents: Sequence[Document]) -> list[list[Labelled]]:
    return [d.lines[at : at + CONTEXT] for d in documents for at in range(0, len(d.lines), CONTEXT)]


def _cleared(documents: Sequence[Document], held_out: Sequence[Document]) -> list[Document]:
    taken = {fingerprint(s.text) for document in held_out for s in document.lines if s.biased is not None}

    def clear(s: Labelled) -> Labelled:
        if fingerprint(s.text) not in taken:
            return s
        return Labelled(s.text, number=s.number, opens_paragraph=s.opens_paragraph, marks=s.marks)

    return [
        replace(d, sentences=[*map(clear, d.sentences)], headline=d.headline and clear(d.headline)) for d in documents
    ]


def _passages() -> list[Document]:
    """Paragraphs as a user might paste them. They show calm argument, and that not every opinion is a comment."""
    documents = []
    for passage in load_written():
        document, sided = unlabelled(passage.text), passage.label in SIDES
        documents.append(
            replace(document, sentences=[replace(s, in_article=True, argues=sided) for s in document.sentences])
        )
    return documents


def _runs(documents: Sequence[Document], rng: random.Random) -> Iterator[list[Labelled]]:
    for document in documents:
        # Pasted text often has no title.
        lines = document.sentences if len(document.sentences) > 1 and rng.random() < 0.15 else document.lines
        start = 0
        while start < len(lines):
            size = rng.choice([4, 7, 11, CONTEXT, CONTEXT] if len(lines) > 7 else [7])
            yield lines[start : start + size]
            start += size


def _batches(windows: Iterable[Window], size: int) -> Iterator[list[Window]]:
    batch: list[Window] = []
    for window in windows:
        batch.append(window)
        if sum(len(member.sentences) for member in batch) >= size:
            yield batch
            batch = []
    if batch:
        yield batch
