"""Weighs the cross-encoder's cues to a writer's side, on passages that it was not trained on."""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from prism_models.prism.cross_encoder import CrossEncoder, Question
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


def _validation_questions(data: Path) -> tuple[list[Question], list[int]]:
    """Written, real and new-topic passages with their issue's indicators, and the signs of their writers' sides."""
    topics, on_new_topics = load_unseen("valid")
    indicators = {issue: (sides["left"][0], sides["right"][0]) for issue, sides in load_indicators().items()}
    indicators |= {topic.id: (topic.left, topic.right) for topic in topics}
    checks = [check for check in load_checks("valid") if check.kind in ("opinion", "rebuttal")]
    passages = [Stanced(check.text, getattr(check, side), side) for check in checks for side in SIDES]
    passages += load_real(data, "valid") + on_new_topics
    passages += [passage for passage in load_written() if passage.issue in HELD_OUT_ISSUES]
    sided = [passage for passage in passages if passage.label in SIDES and passage.issue != NO_ISSUE]
    return [(p.text, *indicators[p.issue]) for p in sided], [SIGNS[p.label] for p in sided]


def fit_cue_weights(cross_encoder: CrossEncoder, data: Path) -> dict[str, float]:
    questions, signs = _validation_questions(data)
    cues = cross_encoder.cues(questions)
    fitted = LogisticRegression(C=10, fit_intercept=False, class_weight="balanced")
    fitted.fit(np.column_stack(list(cues.values())), signs)
    return {name: round(float(weight), 3) for name, weight in zip(cues, fitted.coef_[0], strict=True)}
