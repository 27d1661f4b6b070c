"""Shows how far a stage has come, and the time left."""

import sys

from tqdm import tqdm

LOG_INTERVAL_S = 30
"""Between updates when standard error is a file, which keeps them all."""


def progress(stage: str, total: int, unit: str) -> tqdm:
    layout = "{desc}: {n_fmt} of {total_fmt} {unit}s |{bar:20}| {elapsed} gone, {remaining} left{postfix}"
    interval = 0.1 if sys.stderr.isatty() else LOG_INTERVAL_S
    return tqdm(desc=stage, total=total, unit=unit, bar_format=layout, mininterval=interval, miniters=1, smoothing=0.1)
