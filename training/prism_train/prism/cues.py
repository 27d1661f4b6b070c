"""Weighs the cross-encoder's cues to a writer's side, on passages that it was not trained on."""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from prism_models.cross_encoder import CrossEncoder, Question
from prism_train.data.stance import (
    HELD_OUT_ISSUES,
    NO_ISSUE,
    SIDES,
    SIGNS,
    Stanced,
    load_checks,
    load_indicators,
    load_real,
    load_unseen,
    load_written,
)


def validation_questions(data: Path) -> dict[str, tuple[list[Question], np.ndarray]]:
    """For each kind of text, passages with their issue's indicators, and the signs of their writers' sides."""
    topics, on_new_topics = load_unseen("valid")
    indicators = {issue: (sides["left"][0], sides["right"][0]) for issue, sides in load_indicators().items()}
    indicators |= {topic.id: (topic.left, topic.right) for topic in topics}
    checks = [check for check in load_checks("valid") if check.kind in ("opinion", "rebuttal")]
    groups = {
        "written": [Stanced(check.text, getattr(check, side), side) for check in checks for side in SIDES],
        "real": load_real(data, "valid"),
        "new topics": on_new_topics + [passage for passage in load_written() if passage.issue in HELD_OUT_ISSUES],
    }
    sided = {name: [p for p in group if p.label in SIDES and p.issue != NO_ISSUE] for name, group in groups.items()}
    return {
        name: ([(p.text, *indicators[p.issue]) for p in group], np.array([SIGNS[p.label] for p in group]))
        for name, group in sided.items()
    }


def fit_cue_weights(cross_encoder: CrossEncoder, data: Path) -> dict[str, float]:
    groups = validation_questions(data).values()
    cues = cross_encoder.cues([question for questions, _ in groups for question in questions])
    fitted = LogisticRegression(C=10, fit_intercept=False, class_weight="balanced")
    fitted.fit(np.column_stack(list(cues.values())), np.concatenate([signs for _, signs in groups]))
    return {name: round(float(weight), 3) for name, weight in zip(cues, fitted.coef_[0], strict=True)}
