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
_TYPES = {"F32": "float32", "F16": "float16", "BF16": "uint16", "I8": "int8", "I32": "int32", "U16": "uint16"}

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
        if view["dtype"] in _TYPES:
            tensors[name] = _array(view["data"], view)
    return tensors


class TensorFile:
    """Like `read_tensors`, for a file too large to hold. The library reads all of it, or else no bfloat16."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._entries = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self._path, self._start = path, file.tell()
        self.names = [name for name in self._entries if name != "__metadata__"]

    def read(self, name: str) -> np.ndarray:
        start, end = self._entries[name]["data_offsets"]
        return _array(np.fromfile(self._path, np.uint8, end - start, offset=self._start + start), self._entries[name])


def _array(data: Any, entry: dict[str, Any]) -> np.ndarray:
    values = np.frombuffer(data, _TYPES[entry["dtype"]]).reshape(entry["shape"])
    if entry["dtype"] == "BF16":  # NumPy has no such type; it is the top half of a float32.
        return (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float32) if entry["dtype"] == "F16" else values
