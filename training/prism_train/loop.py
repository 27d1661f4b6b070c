"""The training loop that both models share: seeded, resumable, with progress."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import nn
from tqdm import tqdm

from prism_models.errors import PrismError
from prism_models.runtime.checkpoint import ENCODER, HEADS, Manifest
from prism_models.runtime.files import DRAFT_SUFFIX, replacing
from prism_models.runtime.hub import BaseModel
from prism_train.backbone import Backbone
from prism_train.int8 import has_int8, use_int8

STATE = "resume-{}.pt"
SAVE_SECONDS = 60
WARM_UP = 0.05


@dataclass(frozen=True)
class Recipe:
    base: str
    rank: int
    layers: int
    rate: float
    epochs: int
    batch: int
    seed: int = 0
    max_steps: int | None = None
    """Spreads this many steps over the whole plan, for a trial run."""
    depth: int | None = None


class Model(nn.Module):
    backbone: Backbone
    heads: nn.Module

    def loss(self, batch: Any) -> torch.Tensor:
        raise NotImplementedError

    def save(
        self, folder: Path, kind: str, base: BaseModel, recipe: Recipe, means: dict[str, torch.Tensor] | None = None
    ) -> None:
        for name, tensors in ((ENCODER, self.backbone.changes() | (means or {})), (HEADS, self.heads.state_dict())):
            (folder / name).write_bytes(safetensors.torch.save({k: v.half().cpu() for k, v in tensors.items()}))
        Manifest(kind, base, training=asdict(recipe), depth=recipe.depth).save(folder)

    def load(self, folder: Path) -> None:
        self.backbone.load_changes(safetensors.torch.load_file(folder / ENCODER))
        self.heads.load_state_dict(safetensors.torch.load_file(folder / HEADS), strict=False)


def choose_device(wanted: str) -> torch.device:
    if wanted == "cuda" and not torch.cuda.is_available():
        raise PrismError("torch finds no CUDA device. Use --device cpu.")
    return torch.device("cuda" if wanted != "cpu" and torch.cuda.is_available() else "cpu")


def train(
    model: Model, plan: Sequence[Any], recipe: Recipe, out: Path, device: torch.device,
    validate: Callable[[], str] | None = None, round: int = 0,
) -> None:  # fmt: skip
    """Takes one step for each batch of `plan`. Run again on the same `out`, it goes on from its last save."""
    if recipe.max_steps and recipe.max_steps < len(plan):
        plan = [plan[step * len(plan) // recipe.max_steps] for step in range(recipe.max_steps)]
    half = torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    model.to(device)
    for module in model.modules():
        if half and isinstance(module, nn.Linear) and not module.weight.requires_grad:
            module.bfloat16()  # Autocast would otherwise convert it at every step.
    if device.type == "cpu" and not half and has_int8():
        use_int8(model.backbone)
    trained = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(trained.values(), recipe.rate, weight_decay=0.01, fused=True)
    identity = json.dumps([asdict(recipe), len(plan)])
    first = _resume(out / STATE.format(round), identity, model, optimizer)

    saved, losses = time.monotonic(), []
    for step in tqdm(range(first, len(plan)), "Training", len(plan), initial=first, unit="step", disable=None):
        torch.manual_seed(recipe.seed * 1_000_003 + step)  # So that a resumed run drops out the same units.
        done = (step + 1) / len(plan)
        optimizer.param_groups[0]["lr"] = recipe.rate * min(done / WARM_UP, (1 - step / len(plan)) / (1 - WARM_UP), 1)
        with torch.autocast(device.type, torch.bfloat16, enabled=half):
            loss = model.train().loss(plan[step])
        loss.backward()
        nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if time.monotonic() - saved > SAVE_SECONDS or step + 1 == len(plan):
            state = {"identity": identity, "step": step + 1, "weights": trained, "optimizer": optimizer.state_dict()}
            with replacing(out / STATE.format(round)) as draft, draft.open("wb") as file:
                torch.save(state, file)
            tqdm.write(f"step {step + 1}/{len(plan)}: loss {sum(losses) / len(losses):.3f}")
            saved, losses = time.monotonic(), []
        if validate and not recipe.max_steps and step + 1 == len(plan):
            with torch.no_grad(), torch.autocast(device.type, torch.bfloat16, enabled=half):
                model.eval()
                tqdm.write(f"step {step + 1}/{len(plan)}: {validate()}")


def _resume(saved: Path, identity: str, model: Model, optimizer: torch.optim.Optimizer) -> int:
    out = saved.parent
    out.mkdir(parents=True, exist_ok=True)
    if not saved.exists():
        if not (out / STATE.format(0)).exists() and any(path.suffix != DRAFT_SUFFIX for path in out.iterdir()):
            raise PrismError(f"{out} is not empty and holds no run to resume. Choose another --out.")
        return 0
    state = torch.load(saved, map_location="cpu")
    if state["identity"] != identity:
        raise PrismError(f"{out} holds a run with other settings or data. Repeat them, or choose another --out.")
    model.load_state_dict(state["weights"], strict=False)
    optimizer.load_state_dict(state["optimizer"])
    tqdm.write(f"Resuming after step {state['step']}.")
    return state["step"]
