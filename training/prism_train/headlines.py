"""The README's figures, which it takes from the tables that the model cards get."""

import re

from prism_train.figures import Blocks

HEADLINES = {
    "readme-marks": (
        "- **Marks.** In news of 2025, {} of the marks shown are the writer's bias or near it, and they find {} of\n"
        "  the plain cases. Macro-F1 on single sentences that experts labelled (BABE) is {}.",
        [
            ("bias-marks", "balanced", 2, ".0%"),
            ("bias-marks", "balanced", 4, ".0%"),
            ("bias-detection", "BABE", 5, ".3f"),
        ],
    ),
    "readme-topics": (
        "- **Topics.** In news of 2025, {} of those listed fit, and {} of articles on a US dispute get one that does.",
        [("topics-fit", "Listed", 1, ".0%"), ("topics-fit", "Articles on", 1, ".0%")],
    ),
    "readme-sides": (
        "- **Sides.** Of opinion columns from unseen outlets, {} get the writer's side and {} the other.",
        [("stance-columns", "Opinion columns", 1, ".0%"), ("stance-columns", "Opinion columns", 2, ".0%")],
    ),
}
"""Each sentence, and for each of its gaps the block, the start of the row, the column and the format."""


def headline_figures(blocks: Blocks) -> Blocks:
    return {
        name: sentence.format(*(format(_cell(blocks[block], row, at), style) for block, row, at, style in cells))
        for name, (sentence, cells) in HEADLINES.items()
        if cells[0][0] in blocks
    }


def _cell(table: str, row: str, column: int) -> float:
    line = next(line for line in table.splitlines() if line.startswith(f"| {row}"))
    number, percent = re.findall(r"([\d.]+)(%?)", line.split("|")[column + 1])[0]
    return float(number) / (100 if percent else 1)
