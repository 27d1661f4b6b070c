"""Turns `--llm` into a GGUF file on disk."""

import logging
import re
import shutil
from pathlib import Path

from prism_local.mining.llama_gguf import SOURCE_FILES, convert_to_gguf
from prism_models.errors import ModelError
from prism_models.runtime.disk import Need, check_room, in_words
from prism_models.runtime.downloads import RemoteFile, bytes_left, download, hub_errors
from prism_models.runtime.store import cache_folder

_ADVICE = "Check the name and the connection, or pass --llm a GGUF file or HuggingFaceTB/SmolLM2-1.7B-Instruct."
_ENDING = re.compile(r"(?:-\d{5}-of-(?P<parts>\d{5}))?\.gguf\Z")
"""llama.cpp is given the first part of a model, and finds the others by this form of name."""

log = logging.getLogger("prism_models")


def find_gguf(llm: str) -> Path:
    """`llm` is a file, `OWNER/REPOSITORY:FILE.gguf`, or a repository. The network is used once for each."""
    if Path(llm).is_file():
        parts = [Path(part) for part in _parts(llm)]
        if missing := [part for part in parts if not part.is_file()]:
            raise ModelError(f"{llm} is one of {len(parts)} parts, and {missing[0]} is missing. Put it there.")
        return parts[0]
    repository, _, file = llm.partition(":")
    if repository.lower().endswith(".gguf") or repository.count("/") != 1:
        raise ModelError(f"{llm} is neither a file nor a hub name such as OWNER/REPOSITORY.")
    stem = _ENDING.sub("", llm.replace("/", "--").replace(":", "--"))
    return _stored(stem) or _fetch(repository, file or _best_offered(repository), stem)


def _folder() -> Path:
    return cache_folder() / "llm"


def _parts(name: str) -> list[str]:
    """The names of all the parts, given that of any."""
    if not (ending := _ENDING.search(name)) or not (count := int(ending["parts"] or 0)):
        return [name]
    return [f"{name[: ending.start()]}-{number:05}-of-{count:05}.gguf" for number in range(1, count + 1)]


def _stored(stem: str) -> Path | None:
    for path in sorted(_folder().glob("*.gguf")):
        if _ENDING.sub("", path.name) == stem and all(Path(part).exists() for part in _parts(str(path))):
            return path
    return None


def _best_offered(repository: str) -> str:
    """Empty if the repository has no GGUF file."""
    with hub_errors(repository, _ADVICE) as client:
        files = [sibling.rfilename for sibling in client.HfApi().model_info(repository).siblings or []]
    offered = sorted(name for name in files if name.endswith(".gguf"))
    return min(offered, key=lambda name: "q4_k_m" not in name.lower(), default="")


def _fetch(repository: str, file: str, stem: str) -> Path:
    ending = _ENDING.search(file)
    stored = [Path(part) for part in _parts(str(_folder() / f"{stem}{ending[0] if ending else '.gguf'}"))]
    if file:
        _download(repository, dict(zip(_parts(file), stored, strict=True)))
    else:
        source = _folder() / f"{stem}.source"
        _download(repository, {name: source / name for name in SOURCE_FILES})
        log.warning("%s has no GGUF file; converting it (first run only).", repository)
        convert_to_gguf(source, stored[0])
        shutil.rmtree(source)
    return stored[0]


def _download(repository: str, targets: dict[str, Path]) -> None:
    if files := [_look_up(repository, name, target) for name, target in targets.items() if not target.exists()]:
        check_room([Need(_folder(), bytes_left(files), "PRISM_LOCAL_CACHE")])
        log.warning("Downloading %s of %s (first run only).", in_words(bytes_left(files)), repository)
        download(files, "Downloading the LLM", _ADVICE)


def _look_up(repository: str, name: str, target: Path) -> RemoteFile:
    with hub_errors(repository, _ADVICE) as client:
        found = client.get_hf_file_metadata(client.hf_hub_url(repository, name))
    sha256 = found.etag if len(found.etag or "") == 64 else None  # A small file's tag is git's hash instead.
    return RemoteFile(repository, found.commit_hash, name, found.size, sha256, target)
