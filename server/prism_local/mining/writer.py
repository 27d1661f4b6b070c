"""Asks a local LLM, through llama.cpp, for a cluster's topic and its two indicators."""

import hashlib
import json
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from llama_cpp import Llama, LlamaGrammar, llama_supports_gpu_offload

from prism_local.mining.prompt import GRAMMAR, Draft, conversation, read_answer
from prism_models.errors import ModelError
from prism_models.runtime.encoder import cores

CONTEXT_TOKENS = 4096
"""Holds the examples and the headlines, even where each of their bytes is a token."""
ANSWER_TOKENS = 140
ALL_LAYERS = -1

_log = logging.getLogger(__name__)


class TopicWriter:
    """Keeps each answer in `journal`, so that an interrupted run does not ask again."""

    def __init__(self, gguf: Path, journal: Path, seed: int, device: str = "auto") -> None:
        self._llm = _load(gguf, device)
        self._grammar = LlamaGrammar.from_string(GRAMMAR, verbose=False)
        self._name, self._journal, self._seed = gguf.name, journal, seed
        self._answers: dict[str, str] = {}
        self.asked = 0
        """How many answers did not come from the journal."""
        for line in journal.read_bytes().splitlines() if journal.exists() else []:
            with suppress(ValueError):  # An interruption can tear a line.
                self._answers.update([json.loads(line)])

    def write(self, left: list[str], right: list[str], attempt: int) -> Draft | None:
        """Describes a cluster from each side's headlines. None if the answer is unfinished."""
        messages: list[Any] = [*conversation(left, right)]
        key = hashlib.sha256(json.dumps([self._name, self._seed, attempt, messages]).encode()).hexdigest()
        if key not in self._answers:
            reply: Any = self._llm.create_chat_completion(
                messages, grammar=self._grammar, temperature=0.7 if attempt else 0, seed=self._seed + attempt,
                max_tokens=ANSWER_TOKENS,
            )  # fmt: skip
            self._answers[key] = reply["choices"][0]["message"]["content"]
            self.asked += 1
            with self._journal.open("a", encoding="utf-8") as file:
                file.write("\n" + json.dumps([key, self._answers[key]]))
        return read_answer(self._answers[key])


def _load(gguf: Path, device: str) -> Llama:
    """llama.cpp uses whichever kind of GPU it was built for, and only when it is told how many layers go there."""

    def load(layers: int) -> Llama:
        threads = cores()
        return Llama(
            str(gguf), n_gpu_layers=layers, n_ctx=CONTEXT_TOKENS, n_threads=threads, n_threads_batch=threads,
            verbose=False,
        )  # fmt: skip

    if device != "cpu" and llama_supports_gpu_offload():
        try:
            return load(ALL_LAYERS)
        except ValueError as error:
            problem = f"llama.cpp cannot load {gguf} on the GPU, whose memory may be too small."
            if device == "cuda":
                raise ModelError(f"{problem} Use --device cpu, or a smaller --llm.") from error
            _log.warning("%s Trying the CPU.", problem)
    elif device == "cuda":
        raise ModelError(
            "This llama.cpp has no GPU to use. Build it for yours (see docs/topics.md), or use --device cpu."
        )
    try:
        return load(0)
    except ValueError as error:
        raise ModelError(f"llama.cpp cannot load {gguf}. Delete it, or pass another --llm.") from error
