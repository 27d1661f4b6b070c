"""A pretrained encoder in torch, with low-rank adapters or fully trainable, fed packed sequences."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import peft
import torch
import transformers
from torch import nn

from prism_models.runtime.encoder import load_tokenizer
from prism_models.runtime.hub import BaseModel, fetch
from prism_models.runtime.wording import MAX_TOKENS, Piece, sentence_pieces

ROW_TOKENS = 256
"""Sequences are packed side by side into rows of about this length, so that a random batch has no padding."""
LORA_SCALE = 2
_STORED = {"lora_A.default.weight": "lora_a", "lora_B.default.weight": "lora_b"}


class Backbone(nn.Module):
    """`rank` 0 trains every weight; otherwise all linear layers of the top `layers` blocks get adapters.

    With a `depth`, the blocks above it are dropped.
    """

    def __init__(self, base: BaseModel, rank: int, layers: int, depth: int | None = None) -> None:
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
        config, blocks = self.model.config, self.model.encoder.layer[:depth]
        self.model.encoder.layer = blocks
        self.width: int = config.hidden_size
        self._first_position = 0 if config.model_type == "bert" else config.pad_token_id + 1
        if rank:
            top = [name for name, block in self.model.named_modules() if block in list(blocks[-layers:])]
            targets = rf"({'|'.join(top)})\..*(query|key|value|dense)"
            peft.inject_adapter_in_model(
                peft.LoraConfig(r=rank, lora_alpha=LORA_SCALE * rank, target_modules=targets), self.model
            )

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

    def read(self, sentences: Sequence[str]) -> tuple[list[Piece], list[torch.Tensor]]:
        """Each sentence's tokens and states. Training reads the first piece of the rare sentence that has several."""
        pieces = {sentence: sentence_pieces(self.tokenizer, sentence)[0] for sentence in sentences}
        states = dict(zip(pieces, self([piece.ids for piece in pieces.values()]), strict=True))
        return [pieces[sentence] for sentence in sentences], [states[sentence] for sentence in sentences]

    def changes(self) -> dict[str, torch.Tensor]:
        """What training changed, as a checkpoint stores it: the scale is folded into `lora_b`."""
        return {name: weight.detach() * _scale(name) for name, weight in self._trained().items()}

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
        for name, weight in self._trained().items():
            weight.data.copy_(changes[name] / _scale(name))

    def _trained(self) -> dict[str, nn.Parameter]:
        trained = {name: weight for name, weight in self.model.named_parameters() if weight.requires_grad}
        for theirs, ours in _STORED.items():
            trained = {name.replace(theirs, ours): weight for name, weight in trained.items()}
        return trained


def _scale(name: str) -> int:
    return LORA_SCALE if name.endswith("lora_b") else 1
