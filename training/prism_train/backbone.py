"""A pretrained encoder in torch, with low-rank adapters or fully trainable, fed packed sequences."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
import transformers
from torch import nn

from prism_models.runtime.encoder import load_tokenizer
from prism_models.runtime.hub import BaseModel, fetch
from prism_models.runtime.wording import MAX_TOKENS

ROW_TOKENS = 160
"""Sequences are packed side by side into rows of about this length, so that a random batch has no padding."""
LORA_SCALE = 2.0


class LowRank(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.lora_a = nn.Parameter(torch.randn(rank, frozen.in_features) / (3 * frozen.in_features) ** 0.5)
        self.lora_b = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.frozen(x) + nn.functional.linear(nn.functional.linear(x, self.lora_a) * LORA_SCALE, self.lora_b)


class Backbone(nn.Module):
    """`rank` 0 trains every weight; otherwise all linear layers of the top `layers` blocks get adapters."""

    def __init__(self, base: BaseModel, rank: int, layers: int) -> None:
        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        files = fetch(base)
        self.tokenizer = load_tokenizer(files["tokenizer.json"])
        # On a CPU, dropout and the fused attention kernel together take a quarter of a step. Adapters do without.
        plain: dict[str, Any] = {
            "attention_probs_dropout_prob": 0.0,
            "hidden_dropout_prob": 0.0,
            "attn_implementation": "eager",
        }
        self.model = transformers.AutoModel.from_pretrained(
            files["config.json"].parent, add_pooling_layer=False, dtype=torch.float32, **(plain if rank else {})
        )
        config = self.model.config
        self.width: int = config.hidden_size
        self._first_position = 0 if config.model_type == "bert" else config.pad_token_id + 1
        if rank:
            self.model.requires_grad_(False)
            for block in self.model.encoder.layer[-layers:]:
                for name, module in list(block.named_modules()):
                    if isinstance(module, nn.Linear):
                        block.set_submodule(name, LowRank(module, rank))

    def forward(self, sequences: Sequence[list[int]]) -> list[torch.Tensor]:
        """Each sequence's last hidden states (tokens, width)."""
        rows = [0] * -(-sum(map(len, sequences)) // ROW_TOKENS)
        places = {}
        for index in sorted(range(len(sequences)), key=lambda index: -len(sequences[index])):
            row = rows.index(min(rows))
            places[index] = (row, slice(rows[row], rows[row] + len(sequences[index])))
            rows[row] += len(sequences[index])
        # Few distinct shapes, because oneDNN compiles and keeps a kernel for each.
        ids, positions, owners = torch.zeros(3, len(rows), -(-max(rows) // 16) * 16, dtype=torch.long)
        for index, place in places.items():
            ids[place] = torch.tensor(sequences[index])
            positions[place] = torch.arange(len(sequences[index])) + self._first_position
            owners[place] = index + 1
        ids, positions, owners = (tensor.to(self.model.device) for tensor in (ids, positions, owners))
        mask = (owners[:, None, :, None] != owners[:, None, None, :]) * -1e4  # (rows, 1, tokens, tokens)
        states = self.model(
            input_ids=ids, position_ids=positions, token_type_ids=torch.zeros_like(ids), attention_mask=mask
        ).last_hidden_state
        return [states[places[index]] for index in range(len(sequences))]

    def changes(self) -> dict[str, torch.Tensor]:
        """What training changed, as a checkpoint stores it: the scale is folded into `lora_b`."""
        trained = ((name, weight.detach()) for name, weight in self.model.named_parameters() if weight.requires_grad)
        return {name: weight * LORA_SCALE if name.endswith("lora_b") else weight for name, weight in trained}

    def norm_means(self, texts: Sequence[str]) -> dict[str, torch.Tensor]:
        """Each layer norm's mean output on some texts, for `prism_models.runtime.convert.centre`."""
        means: dict[str, torch.Tensor] = {}

        def record(name: str, _module: nn.Module, _inputs: Any, output: torch.Tensor) -> None:
            means[f"{name}.mean"] = output.mean(dim=(0, 1))

        norms = [(name, module) for name, module in self.model.named_modules() if isinstance(module, nn.LayerNorm)]
        hooks = [module.register_forward_hook(partial(record, name)) for name, module in norms]
        with torch.no_grad():
            self.eval().float()([self.tokenizer.encode(text).ids[:MAX_TOKENS] for text in texts])
        for hook in hooks:
            hook.remove()
        return means

    def load_changes(self, changes: dict[str, torch.Tensor]) -> None:
        weights = {name: weight / LORA_SCALE if name.endswith("lora_b") else weight for name, weight in changes.items()}
        self.model.load_state_dict(weights, strict=False)
