"""Asks a local LLM, through llama.cpp, for a cluster's topic and its two indicators."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from llama_cpp import Llama, LlamaGrammar

from prism_models.encoder import cores
from prism_models.errors import ModelError

_TASK = (
    "You read news headlines from liberal and conservative outlets about one political issue. Name the issue in a few "
    "neutral words. Then state, in one short sentence each, the opposing positions of liberals and conservatives."
)
# Small models need one worked example, and a grammar that opens each line for them: asked for JSON, they answer
# "liberals" and "conservatives".
_EXAMPLE = (
    ["Low-wage workers cannot wait any longer for a raise", "States that lifted pay floors kept adding jobs"],
    ["Wage mandate forces diner to cut staff", "A higher pay floor would price teenagers out of work"],
    "Issue: The minimum wage\n"
    "Liberals argue that the minimum wage should rise so that workers can afford to live.\n"
    "Conservatives argue that raising the minimum wage destroys jobs and hurts small businesses.",
)
_GRAMMAR = r"""
root ::= "Issue: " [A-Z] [^\n"]{3,70} "\nLiberals argue that " claim "\nConservatives argue that " claim
claim ::= [a-zA-Z] [^\n"]{15,220} "."
"""
_ANSWER = re.compile(r"Issue: (.+)\nLiberals argue that (.+)\nConservatives argue that (.+\.)")


class Draft(NamedTuple):
    name: str
    left: str
    right: str


class TopicWriter:
    """Keeps each answer in `journal`, so that an interrupted run does not ask again."""

    def __init__(self, gguf: Path, journal: Path, seed: int) -> None:
        try:
            self._llm = Llama(str(gguf), n_ctx=2048, n_threads=cores(), n_threads_batch=cores(), verbose=False)
        except ValueError as error:
            raise ModelError(f"llama.cpp cannot load {gguf}. Delete it, or pass another --llm.") from error
        self._grammar = LlamaGrammar.from_string(_GRAMMAR, verbose=False)
        self._name, self._journal, self._seed = gguf.name, journal, seed
        lines = journal.read_text("utf-8").splitlines() if journal.exists() else []
        self._answers = dict(json.loads(line) for line in lines if line.endswith('"]'))

    def write(self, left: list[str], right: list[str], attempt: int) -> Draft | None:
        """Describes a cluster from each side's headlines. None if the answer ran out before its end."""
        messages: list[Any] = [
            {"role": "system", "content": _TASK},
            {"role": "user", "content": _question(_EXAMPLE[0], _EXAMPLE[1])},
            {"role": "assistant", "content": _EXAMPLE[2]},
            {"role": "user", "content": _question(left, right)},
        ]
        key = hashlib.sha256(json.dumps([self._name, self._seed, attempt, messages]).encode()).hexdigest()
        if key not in self._answers:
            reply: Any = self._llm.create_chat_completion(
                messages, grammar=self._grammar, temperature=0.7 if attempt else 0, seed=self._seed + attempt,
                max_tokens=160,
            )  # fmt: skip
            self._answers[key] = reply["choices"][0]["message"]["content"]
            with self._journal.open("a", encoding="utf-8") as file:
                file.write("\n" + json.dumps([key, self._answers[key]]))
        match = _ANSWER.match(self._answers[key])
        return Draft(*(part[0].upper() + part[1:].rstrip() for part in match.groups())) if match else None


def _question(left: list[str], right: list[str]) -> str:
    return "\n".join(
        ["Liberal outlets:", *(f"- {h}" for h in left), "Conservative outlets:", *(f"- {h}" for h in right)]
    )
