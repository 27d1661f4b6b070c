"""PRISM's diversified retrieval: the dual-space greedy DkMIPS of its Appendix B."""

import numpy as np

LAMBDA = 0.5
DEFAULT_K, MAX_K = 5, 20


def diversify(similarities: np.ndarray, views: np.ndarray, k: int, mu: float) -> list[int]:
    """Picks `k` candidates, each time the one that adds most to

        f(S) = λ/k · Σ similarity(i) - 2μ(1-λ)/(k(k-1)) · Σ_{i<j} <view(i), view(j)>

    `similarities` (candidates,) are to the query, in the semantic space; `views` (candidates, width) are political.
    """
    gains = LAMBDA / k * np.array(similarities, float)
    chosen: list[int] = []
    for _ in range(min(k, len(gains))):
        chosen.append(best := int(gains.argmax()))
        gains -= 2 * mu * (1 - LAMBDA) / max(k * (k - 1), 1) * (views @ views[best])
        gains[best] = -np.inf
    return chosen
