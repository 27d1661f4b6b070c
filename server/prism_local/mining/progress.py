"""Shows how far a stage has come, and the time left."""

from tqdm import tqdm

from prism_models.runtime.progress import redraw_interval


def progress(stage: str, total: int, unit: str) -> tqdm:
    layout = "{desc}: {n_fmt} of {total_fmt} {unit}s |{bar:20}| {elapsed} gone, {remaining} left{postfix}"
    interval = redraw_interval()
    return tqdm(desc=stage, total=total, unit=unit, bar_format=layout, mininterval=interval, miniters=1, smoothing=0.1)
