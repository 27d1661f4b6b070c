"""`prism-local mine`."""

import importlib.util
import shutil
from pathlib import Path

import click

from prism_local.errors import InputError, PrismError

DEFAULT_LLM = "bartowski/Qwen_Qwen3-4B-Instruct-2507-GGUF"
ARTICLES_PER_CLUSTER = (400, 50)
"""The default grains: a coarse one for lasting issues and a fine one for events."""


@click.command()
@click.argument("corpus", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("-o", "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The pack to write.")
@click.option("--llm", default=DEFAULT_LLM, show_default=True, help="A GGUF file, or a hub name with optional :FILE.")
@click.option("-k", "--clusters", type=click.IntRange(1), multiple=True, help="k for k-means; repeat for more grains.")
@click.option("--min-size", type=click.IntRange(2), default=20, show_default=True, help="Fewest articles in a topic.")
@click.option("--min-dispersion", default=0.5, show_default=True, help="Least variance of lean in a topic.")
@click.option("--attempts", type=click.IntRange(1), default=3, show_default=True, help="Tries at each topic.")
@click.option("--check/--no-check", default=True, help="Drop indicators that agree or are swapped (the default).")
@click.option("--models", type=click.Path(path_type=Path), help="A folder written by `prism-train export`.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def mine(
    corpus: Path, out: Path, llm: str, clusters: tuple[int, ...], min_size: int, min_dispersion: float, attempts: int,
    check: bool, models: Path | None, seed: int,
) -> None:  # fmt: skip
    """Mine a topic pack from your own articles.

    CORPUS is JSON Lines or CSV with text, lean and, optionally, title. An interrupted run resumes where it stopped.
    """
    if not all(importlib.util.find_spec(module) for module in ("llama_cpp", "gguf")):
        raise PrismError('Mining needs llama.cpp. In the checkout, run: pip install ".[mine]" (needs a C++ compiler).')
    if out.exists():
        raise InputError(f"{out} exists. Choose another --out, or delete it first.")
    from prism_local.mining import miner
    from prism_local.mining.corpus import read_corpus
    from prism_local.mining.llm_files import find_gguf
    from prism_local.mining.writer import TopicWriter
    from prism_models.cross_encoder import CrossEncoder
    from prism_models.embedder import Embedder
    from prism_models.pack import Pack
    from prism_models.store import model_folder

    documents = read_corpus(corpus)
    grains = clusters or [max(2, len(documents) // size) for size in ARTICLES_PER_CLUSTER]
    options = miner.Options(grains, min_size, min_dispersion, seed)
    miner.check_corpus(documents, options)
    gguf = find_gguf(llm)
    work = out.with_name(f"{out.name}.mining")
    try:
        work.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write beside {out}: {error.strerror}. Choose another --out.") from error
    embedder = Embedder(model_folder("embedder", models))
    found = miner.find_clusters(documents, embedder, options, work)
    checker = CrossEncoder(model_folder("prism", models), embedder).indicator_fault if check else None
    writer = TopicWriter(gguf, work / "answers.jsonl", seed)
    topics, dropped = miner.describe_clusters(found, documents, writer, checker, embedder, attempts)
    reasons = ", ".join(f"{count} {reason}" for reason, count in dropped.most_common()) or "none"
    if not topics:
        raise PrismError(f"No topic passed the checks ({reasons}). Try a larger --llm.")
    Pack(out.stem, embedder.name, topics, f"Mined from {len(documents)} articles with {gguf.stem}.").save(out)
    shutil.rmtree(work)
    click.echo(f"Wrote {len(topics)} topics from {len(found)} clusters to {out}. Dropped: {reasons}.")
    click.echo(f"Read it, then use it with: prism-local serve --pack {out}")
