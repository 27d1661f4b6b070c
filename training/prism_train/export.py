"""Writes a checkpoint as a folder that `--models` serves, with its card."""

from pathlib import Path

from prism_models.errors import ModelError
from prism_models.runtime.checkpoint import MANIFEST, Manifest
from prism_models.runtime.checksums import CHECKSUMS
from prism_models.runtime.store import build


def export_checkpoint(checkpoint: Path, models: Path) -> Path:
    manifest = Manifest.load(checkpoint)
    if manifest.version:
        raise ModelError(f"{checkpoint} is already exported. Pass the folder that training wrote.")
    folder = models / manifest.kind
    if folder.exists() and not (folder / CHECKSUMS).exists():
        raise ModelError(f"{folder} exists and is not an exported model. Choose another --out.")
    models.mkdir(parents=True, exist_ok=True)
    build(checkpoint, folder)
    card = checkpoint / "README.md"
    (folder / card.name).write_text(card.read_text("utf-8") if card.exists() else _card(manifest), "utf-8")
    return folder


def _card(manifest: Manifest) -> str:
    recipe = "\n".join(f"| {name} | {value} |" for name, value in manifest.training.items())
    calibrated = "were fitted on validation data" if manifest.settings else "are defaults: run `prism-train calibrate`"
    return (
        f"# {manifest.kind}, from {manifest.base.name}\n\n"
        f"A CTranslate2 int8 model for prism-local. Its thresholds, in `{MANIFEST}`, {calibrated}.\n"
        "`prism-train evaluate --models` measures it. The data, terms and blind spots in the card of the shipped\n"
        f"{manifest.kind} model apply to any model trained on the same data.\n\n"
        f"| Setting | Value |\n| --- | --- |\n{recipe}\n"
    )
