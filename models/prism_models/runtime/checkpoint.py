"""A checkpoint is a folder: `model.json`, the encoder's changes from its base model, and the heads."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors

from prism_models.errors import ModelError
from prism_models.runtime.files import file_hash
from prism_models.runtime.hub import BaseModel

FORMATS = {"hierbias": 2, "prism": 2, "embedder": 1}
"""Each kind of model, and the version of its format."""
MANIFEST = "model.json"
ENCODER = "encoder.safetensors"
"""Low-rank pairs (`NAME.lora_a`, `NAME.lora_b`) to add to the base's weights, or whole tensors to replace them.

It may also hold each layer norm's mean output (`NAME.mean`), which makes int8 more exact.
"""
HEADS = "heads.safetensors"
SHIPPED = Path(__file__).parents[1] / "shipped"
_INTEGERS = {"I8": np.int8, "I32": np.int32, "U16": np.uint16}

Tensors = dict[str, np.ndarray]


@dataclass(frozen=True)
class Manifest:
    kind: str
    """`hierbias`, `prism` or `embedder`."""
    base: BaseModel
    settings: dict[str, Any] = field(default_factory=dict)
    """What inference needs beside the weights, such as thresholds."""
    training: dict[str, Any] = field(default_factory=dict)
    """The recipe that made the weights."""
    version: str = ""
    """Set in a built model: the start of its checkpoint's hash."""
    depth: int | None = None
    """How many of the base's blocks are used, if not all."""

    def save(self, folder: Path) -> None:
        fields = {"format": FORMATS[self.kind], **{k: v for k, v in asdict(self).items() if v is not None}}
        if self.version:  # Built: it needs no download, and an earlier release that shares the cache would refuse them.
            del fields["base"]["sizes"]
        (folder / MANIFEST).write_text(json.dumps(fields, indent=2) + "\n", "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        try:
            fields = json.loads((folder / MANIFEST).read_bytes())
            kind, found = fields["kind"], fields.pop("format")
            if found > FORMATS[kind]:
                raise ModelError(f"{folder} was written by a newer prism-local. Upgrade to use it.")
            if found < FORMATS[kind]:
                raise ModelError(
                    f"{folder} is a {kind} model in format {found}, and this prism-local reads format {FORMATS[kind]}. "
                    f"Train it again with `prism-train {kind}`, or use the shipped models."
                )
            return cls(**{**fields, "base": BaseModel(**fields["base"])})
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(f"{folder} holds no readable {MANIFEST} ({error}). See `prism-train export`.") from error


def checkpoint_hash(folder: Path) -> str:
    """Changes whenever anything that affects a score does."""
    manifest = Manifest.load(folder)
    weights = [file_hash(folder / name) for name in (ENCODER, HEADS) if (folder / name).exists()]
    identity = [manifest.kind, manifest.base.sha256, manifest.settings, weights, *filter(None, [manifest.depth])]
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:12]


def read_tensors(path: Path) -> Tensors:
    """The tensors of a safetensors file, the floating-point ones as float32."""
    try:
        views = safetensors.deserialize(path.read_bytes())
    except (OSError, safetensors.SafetensorError) as error:
        raise ModelError(f"{path} cannot be read ({error}). Restore or export it again.") from error
    tensors = {}
    while views:
        name, view = views.pop()
        if view["dtype"] == "BF16":  # NumPy has no such type; it is the top half of a float32.
            values = (np.frombuffer(view["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
        elif view["dtype"] in ("F16", "F32"):
            values = np.frombuffer(view["data"], f"float{view['dtype'][1:]}").astype(np.float32, copy=False)
        elif view["dtype"] in _INTEGERS:
            values = np.frombuffer(view["data"], _INTEGERS[view["dtype"]])
        else:
            continue
        tensors[name] = values.reshape(view["shape"])
    return tensors
