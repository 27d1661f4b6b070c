"""The mining run, in order: read, embed, cluster, describe, save."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from prism_local.errors import InputError, PrismError, needs_extra
from prism_local.inputs.tables import Columns
from prism_local.mining.check import DraftCheck
from prism_local.mining.corpus import Document, check_corpus, check_library, embed_corpus, read_corpus, read_library
from prism_local.mining.miner import KNOWN, Miner
from prism_local.mining.plan import fewest_articles, make_plan
from prism_local.userdata.packs import mining_work
from prism_local.userdata.storage import write_private
from prism_models.pack import Pack
from prism_models.reader import Reader
from prism_models.runtime.embedder import Embedder
from prism_models.runtime.store import model_folder


@dataclass(frozen=True)
class Options:
    """As `prism-local mine --help` describes them. None leaves the choice to `make_plan`."""

    llm: str
    device: str
    clusters: Sequence[int]
    min_size: int | None
    min_dispersion: float | None
    limit: int | None
    attempts: int
    check: bool
    models: Path | None
    seed: int
    columns: Columns
    lean_scale: str | None
    outlet_ratings: bool = False


def mine_pack(corpus: Path | None, out: Path, base: Pack | None, options: Options, say: Callable[[str], None]) -> bool:
    """Mines `corpus`, or else the library, into `out`. Returns False, and writes nothing, if `base` lacks no topic."""
    documents, stored_vectors, embedder = _read(corpus, options)
    leans = np.array([document.lean for document in documents])
    plan = make_plan(leans, options.clusters, options.min_size, options.min_dispersion, options.limit)
    say(f"Mining {len(documents):,} articles: {plan}.")

    with needs_extra("mine", "Mining"):
        import sklearn  # noqa: F401  Now, and not once the corpus is embedded.

        from prism_local.mining.llm_files import find_gguf
        from prism_local.mining.writer import TopicWriter
    gguf, work = find_gguf(options.llm), mining_work(out, from_library=corpus is None)
    writer = TopicWriter(gguf, work / "answers.jsonl", options.seed, options.device)
    try:
        for folder in (out.parent, work.parent, work):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out.parent).close()  # Now, and not when the work is done.
    except OSError as error:
        raise InputError(f"Cannot write beside {out}: {error.strerror}. Choose another --out.") from error
    check = DraftCheck(Reader(model_folder("prism", options.models)), embedder).fault if options.check else None
    miner = Miner(embedder, check, base.topics if base else ())
    vectors = embed_corpus(documents, embedder, work) if stored_vectors is None else stored_vectors
    clusters = miner.choose(vectors, leans, plan, options.seed)
    miner.describe(clusters, documents, writer, options.attempts)

    reasons = ", ".join(f"{count} {reason}" for reason, count in miner.dropped.most_common()) or "none"
    say(f"Kept {len(miner.topics)} topics of {len(clusters)} clusters; asked the LLM {writer.asked} times.")
    say(f"Dropped: {reasons}.")
    if not miner.topics and not miner.dropped[KNOWN]:
        raise PrismError("No topic passed the checks. Try a larger --llm, or more --attempts.")
    if miner.topics:
        source = f"{len(documents):,} articles with {gguf.stem}."
        pack = Pack(out.stem, embedder.name, miner.topics, f"Mined from {source}")
        if base:
            source = f"{base.source} Extended by {len(miner.topics)} topics from {source}".lstrip()
            pack = replace(pack, topics=base.topics + miner.topics, source=source, extra=base.extra)
        check_free(out)
        write_private(out, pack.to_bytes())
    shutil.rmtree(work)
    return bool(miner.topics)


def check_free(out: Path) -> None:
    if out.exists():
        raise InputError(f"{out} exists. Choose another --out, or delete it first.")


def _read(corpus: Path | None, options: Options) -> tuple[list[Document], np.ndarray | None, Embedder]:
    """Finds a corpus's faults before loading a model, as far as it can. Only the library has vectors already."""
    fewest = fewest_articles(options.clusters, options.min_size)
    if corpus:
        documents = read_corpus(corpus, options.columns, options.lean_scale, options.outlet_ratings)
        check_corpus(documents, fewest)
        return documents, None, Embedder(model_folder("embedder", options.models))
    check_library(options.outlet_ratings)
    embedder = Embedder(model_folder("embedder", options.models))
    documents, vectors = read_library(embedder, options.outlet_ratings)
    check_corpus(documents, fewest)
    return documents, vectors, embedder
