"""Fits a checkpoint's settings on validation data, using its int8 build."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from prism_local import Analyzer
from prism_models.runtime.checkpoint import Manifest
from prism_train.export import export_checkpoint
from prism_train.hierbias.calibrate import fit_bias_settings
from prism_train.prism.calibrate import fit_stance_settings


def calibrate_checkpoint(checkpoint: Path, data: Path, partner: Path | None = None) -> dict[str, Any]:
    """Each model's settings depend on the other model: `partner`, or else the shipped one."""
    manifest = Manifest.load(checkpoint)
    fit = fit_bias_settings if manifest.kind == "hierbias" else fit_stance_settings
    with tempfile.TemporaryDirectory() as models:
        for folder in filter(None, (partner, checkpoint)):
            export_checkpoint(folder, Path(models))
        settings = fit(Analyzer(models=models), data)
    replace(manifest, settings=settings).save(checkpoint)
    return settings
