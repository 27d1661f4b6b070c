"""Turns `--llm` into a GGUF file on disk."""

import logging
from pathlib import Path

from prism_local.mining.llama_gguf import SOURCE_FILES, convert_to_gguf
from prism_models.errors import ModelError
from prism_models.runtime.hub import hub_errors
from prism_models.runtime.store import cache_folder

_ADVICE = "Check the name and the connection, or pass --llm a GGUF file or HuggingFaceTB/SmolLM2-1.7B-Instruct."

log = logging.getLogger("prism_models")


def find_gguf(llm: str) -> Path:
    """`llm` is a file, `OWNER/REPOSITORY:FILE.gguf`, or a repository. The network is used once for each."""
    if Path(llm).is_file():
        return Path(llm)
    repository, _, file = llm.partition(":")
    if repository.lower().endswith(".gguf") or repository.count("/") != 1:
        raise ModelError(f"{llm} is neither a file nor a hub name such as OWNER/REPOSITORY.")
    stored = cache_folder() / "llm" / f"{llm.replace('/', '--').replace(':', '--').removesuffix('.gguf')}.gguf"
    if stored.exists():
        return stored
    stored.parent.mkdir(parents=True, exist_ok=True)
    with hub_errors(repository, _ADVICE):
        from huggingface_hub import hf_hub_download, model_info

        if not file:
            files = [sibling.rfilename for sibling in model_info(repository).siblings or []]
            offered = sorted(name for name in files if name.endswith(".gguf"))
            file = min(offered, key=lambda name: "q4_k_m" not in name.lower(), default="")
        if file:
            return Path(hf_hub_download(repository, file, local_dir=stored.parent)).replace(stored)
        paths = [Path(hf_hub_download(repository, name)) for name in SOURCE_FILES]
    log.warning("%s has no GGUF file; converting it (first run only).", repository)
    convert_to_gguf(paths[0].parent, stored)
    return stored
