"""Runs labelled documents through `Analyzer`, with its own sentence splitting, and lines the two up."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from prism_local import Analyzer, Sentence
from prism_train.data.sentences import Document, Labelled


@dataclass(frozen=True)
class Scored:
    """Each labelled sentence, with the most biased of the served sentences that it overlaps."""

    documents: Sequence[Document]
    served: list[Sentence]

    @property
    def labelled(self) -> list[Labelled]:
        return [sentence for document in self.documents for sentence in document.sentences]

    @property
    def gold(self) -> np.ndarray:
        return np.array([bool(sentence.biased) for sentence in self.labelled])

    @property
    def bias(self) -> np.ndarray:
        return np.array([sentence.bias for sentence in self.served])

    @property
    def flags(self) -> np.ndarray:
        return np.array([sentence.flagged for sentence in self.served])

    @property
    def article(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.documents)), [len(document.sentences) for document in self.documents])


def score(analyzer: Analyzer, documents: Sequence[Document], sensitivity: str = "balanced") -> Scored:
    served = []
    for document in tqdm(documents, "Scoring", leave=False, disable=None):
        sentences = analyzer.sentences(document.text, sensitivity, title=document.title)
        for gold in document.sentences:
            overlapping = [s for s in sentences if s.start < gold.start + len(gold.text) and gold.start < s.end]
            served.append(max(overlapping or sentences[:1], key=lambda sentence: sentence.bias))
    return Scored(documents, served)
