"""PRISM's embeddings as a scikit-learn transformer."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from prism_local.analyzer import Analyzer, load_analyzer
from prism_local.errors import InputError, PrismError, needs_extra
from prism_local.language import is_foreign
from prism_local.stance.reading import TOP_M
from prism_local.userdata.chosen_pack import pack_file
from prism_models.pack import Pack

with needs_extra("tables", "PrismVectorizer"):
    from scipy import sparse
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted

_loaded: dict[tuple[str, Path | str | None, str], Analyzer] = {}
"""The last analyzer used. It lies outside the transformers, so that clones share it and pickles leave it out."""


class PrismVectorizer(TransformerMixin, BaseEstimator):
    """Turns texts into a sparse matrix with a column for each topic: right minus left on a text's top `m`.

    `device`, `models` and `pack` are those of `Analyzer`. An empty or foreign text gives a row of zeros.
    """

    def __init__(
        self, m: int = TOP_M, device: str = "auto", models: Path | str | None = None, pack: Path | str | None = None
    ) -> None:
        self.m, self.device, self.models, self.pack = m, device, models, pack

    def fit(self, X: Any = None, y: Any = None) -> "PrismVectorizer":
        """Learns nothing from `X`. It fixes the topics and the models, so that each column keeps its meaning."""
        self.pack_ = Pack.load(pack_file(self.pack))
        self.versions_ = dict(self._analyzer().versions)
        return self

    def transform(self, X: Iterable[str]) -> sparse.csr_matrix:
        check_is_fitted(self)
        # A data frame would yield its column names, and a string its characters.
        if isinstance(X, str | bytes) or getattr(X, "ndim", 1) != 1:
            raise InputError('Give a list or a single column of texts, such as frame["text"].')
        analyzer = self._analyzer()
        if any(analyzer.versions[name] != self.versions_[name] for name in ("hierbias", "prism", "embedder")):
            raise PrismError("The models have changed since this was fitted. Fit it, and what follows it, again.")
        width = len(self.pack_.topics)
        rows = [sparse.csr_matrix((0, width), dtype=np.float32)]
        for number, text in enumerate(X):
            blank = isinstance(text, str) and (not text.strip() or is_foreign(text))
            try:
                rows.append(sparse.csr_matrix(np.zeros(width, np.float32) if blank else analyzer.embed(text, self.m)))
            except InputError as error:
                raise InputError(f"Text {number}: {error}") from error
        return sparse.vstack(rows, format="csr")

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array([topic.name for topic in self.pack_.topics], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _analyzer(self) -> Analyzer:
        key = (self.device, self.models, self.pack_.version)
        if (analyzer := _loaded.get(key)) is None:
            _loaded.clear()
            analyzer = _loaded[key] = load_analyzer(self.device, self.models, self.pack_)
        return analyzer
