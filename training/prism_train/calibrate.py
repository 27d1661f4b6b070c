"""Fits a checkpoint's settings on validation data, using its int8 build."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from prism_local import Analyzer
from prism_models.runtime.checkpoint import Manifest
from prism_train.export import export_checkpoint
from prism_train.hierbias.calibrate import fit_bias_settings
from prism_train.prism.calibrate import fit_stance_settings


def calibrate_checkpoint(checkpoint: Path, data: Path) -> dict[str, Any]:
    manifest = Manifest.load(checkpoint)
    fit = partial(fit_bias_settings, checkpoint=checkpoint) if manifest.kind == "hierbias" else fit_stance_settings
    with tempfile.TemporaryDirectory() as models:
        export_checkpoint(checkpoint, Path(models))
        settings = fit(Analyzer(models=models), data)
    replace(manifest, settings=settings).save(checkpoint)
    return settings
