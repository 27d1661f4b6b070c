"""What HierBias reads, in order: annolexical first, then epochs over the labels that matter more."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from prism_models.hierbias.aggregator import CONTEXT
from prism_train.data.babe import load_annolexical, load_babe, with_context
from prism_train.data.basil import load_basil
from prism_train.data.sentences import Document, Labelled, Spans, fingerprint
from prism_train.data.typed import load_typed
from prism_train.hierbias.model import Window
from prism_train.party_swap import swap_parties, swapped_offset

TYPED_WEIGHT = 0.7
"""Model-labelled articles count for less than those that people labelled."""


@dataclass(frozen=True)
class Sources:
    annolexical: list[Document]
    babe: list[Document]
    babe_in_context: list[Document]
    basil: list[Document]
    typed: list[Document]


def load_sources(data: Path, annolexical: int, seed: int) -> Sources:
    """The training data. A sentence that is also in a test or validation set keeps no label."""
    loaders = (load_babe, load_basil, load_typed)
    held_out = {
        fingerprint(s.text)
        for load in loaders
        for part in ("valid", "test")
        for d in load(data, part)
        for s in d.sentences
    }

    def cleared(documents: list[Document]) -> list[Document]:
        return [
            replace(d, sentences=[Labelled(s.text) if fingerprint(s.text) in held_out else s for s in d.sentences])
            for d in documents
        ]

    extra = load_annolexical(data) if annolexical else []
    babe, basil, typed = (cleared(load(data, "train")) for load in loaders)
    extra = random.Random(seed).sample(extra, min(annolexical, len(extra)))
    return Sources(cleared(extra), babe, with_context(data, babe), basil, typed)


def make_plan(sources: Sources, epochs: int, batch: int, seed: int, swap: bool = True) -> list[list[Window]]:
    """Batches of about `batch` sentences. In half of the windows the camps' names are exchanged."""
    rng = random.Random(seed)
    windows = list(_windows(sources.annolexical, 1.0, rng))
    for epoch in range(epochs):
        # Unlabelled neighbours cost as much to encode as labelled sentences, so only the first epoch has them.
        mixed = [*_windows(sources.babe if epoch else sources.babe_in_context, 1.0, rng)]
        mixed += _windows(sources.basil, 1.0, rng)
        mixed += _windows(sources.typed, TYPED_WEIGHT, rng)
        windows += rng.sample(mixed, len(mixed))
    return list(_batches((_swapped(window) if swap and rng.random() < 0.5 else window for window in windows), batch))


def full_windows(documents: Sequence[Document]) -> list[Window]:
    return [Window(d.sentences[at : at + CONTEXT]) for d in documents for at in range(0, len(d.sentences), CONTEXT)]


def _windows(documents: Sequence[Document], weight: float, rng: random.Random) -> Iterator[Window]:
    for document in documents:
        start = 0
        while start < len(document.sentences):
            size = rng.choice([3, 4, 6, 10, CONTEXT, CONTEXT] if len(document.sentences) > 3 else [3])
            yield Window(document.sentences[start : start + size], weight)
            start += size


def _swapped(window: Window) -> Window:
    def moved(text: str, spans: Spans | None) -> Spans | None:
        return spans and tuple((swapped_offset(text, start), swapped_offset(text, end)) for start, end in spans)

    return window._replace(
        sentences=[
            replace(
                s,
                text=swap_parties(s.text),
                loaded=moved(s.text, s.loaded),
                informational=moved(s.text, s.informational),
            )
            for s in window.sentences
        ]
    )


def _batches(windows: Iterable[Window], size: int) -> Iterator[list[Window]]:
    batch: list[Window] = []
    for window in windows:
        batch.append(window)
        if sum(len(member.sentences) for member in batch) >= size:
            yield batch
            batch = []
    if batch:
        yield batch
