"""Does mining again help? Compares how a recent pack and an old one cover the test outlets' articles of 2020."""

import hashlib
import json
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from prism_local import Analyzer
from prism_models.errors import PrismError
from prism_models.pack import Pack
from prism_models.runtime.encoder import cores
from prism_train.data.allsides import Article, sample_articles
from prism_train.figures import Blocks, table, with_interval

ARTICLES = 5000
LLM = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
PERIODS = {"2019 and 2020": range(2019, 2021), "The years to 2016": range(2000, 2017)}
FOLDER = Path("runs/remining")


@dataclass(frozen=True)
class Run:
    pack: Pack
    seconds: float
    cores: int
    printed: list[str]


def remining_figures(analyzer: Analyzer, data: Path, folder: Path = FOLDER) -> Blocks:
    training = sample_articles(data, "train")
    corpora = {period: published_in(training, years) for period, years in PERIODS.items()}
    size = min(ARTICLES, *map(len, corpora.values()))  # The same for both, so that only the years differ.
    runs = {period: mine(random.Random(0).sample(articles, size), folder, LLM) for period, articles in corpora.items()}
    texts = [article.text for article in published_in(sample_articles(data, "test"), [2020])]
    recent, timed = next(iter(runs.items()))
    timing = [recent, f"{size:,}", timed.cores, f"{timed.seconds / 60:.1f}", " ".join(timed.printed[1:3])]
    return {
        "remining-coverage": coverage_table(analyzer, {period: run.pack for period, run in runs.items()}, texts),
        "remining-time": table(["Corpus", "Articles", "Cores", "Minutes", "Result"], [timing]),
    }


def published_in(articles: Sequence[Article], years: Container[int]) -> list[Article]:
    """Leaves out those with no date."""
    return [article for article in articles if (year := article.date[:4]).isdigit() and int(year) in years]


def mine(articles: Sequence[Article], folder: Path, llm: str, *options: str) -> Run:
    """Runs and times the real command, unless `folder` has the result for these articles and options."""
    from prism_local.mining.llm_files import find_gguf

    rows = "\n".join(json.dumps({"title": a.title, "text": a.text, "lean": a.lean}) for a in articles)
    name = f"mined-{hashlib.sha256(json.dumps([rows, llm, options]).encode()).hexdigest()[:8]}"
    corpus, pack, record = (folder / f"{name}{suffix}" for suffix in (".jsonl", ".json", ".run.json"))
    if not (pack.exists() and record.exists()):
        folder.mkdir(parents=True, exist_ok=True)
        corpus.write_text(rows, "utf-8")
        pack.unlink(missing_ok=True)
        shutil.rmtree(f"{pack}.mining", ignore_errors=True)  # A resumed run would seem quicker than it is.
        find_gguf(llm)  # The download is not timed.
        command = [sys.executable, "-m", "prism_local", "mine", str(corpus), "-o", str(pack), "--llm", llm, *options]
        start = time.monotonic()
        result = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        if result.returncode:
            raise PrismError(f"Mining {corpus} failed, as printed above. {' '.join(result.stdout.split())}")
        facts = {"seconds": time.monotonic() - start, "cores": cores(), "printed": result.stdout.splitlines()}
        record.write_text(json.dumps(facts))
    return Run(Pack.load(pack), **json.loads(record.read_bytes()))


def coverage_table(analyzer: Analyzer, packs: dict[str, Pack], texts: Sequence[str]) -> str:
    """A row for each of two packs, and one for their difference on the same articles."""
    first, second = relevances = [best_relevance(analyzer.with_pack(pack), texts) for pack in packs.values()]
    rows = [
        [name, len(pack.topics), _estimate(_coverage, found), _estimate(_mean_relevance, found)]
        for (name, pack), found in zip(packs.items(), relevances, strict=True)
    ]
    differences = [_difference(measure, first, second) for measure in (_coverage, _mean_relevance)]
    header = ["Mined from", "Topics", f"Share of {len(texts):,} articles with a topic", "Mean relevance"]
    return f"{table(header, [*rows, ['Difference', '', *differences]])}\n\nModel `{analyzer.versions['prism']}`."


def best_relevance(analyzer: Analyzer, texts: Sequence[str]) -> np.ndarray:
    """That of each text's most relevant listed topic, or NaN if it has none."""
    listed = (analyzer.stance(text)[0] for text in tqdm(texts, "Articles", leave=False, disable=None))
    return np.array([max((topic.relevance for topic in topics), default=np.nan) for topics in listed])


def _coverage(relevance: np.ndarray) -> float:
    return float(np.isfinite(relevance).mean())


def _mean_relevance(relevance: np.ndarray) -> float:
    """Among the texts that have a topic."""
    return float(np.nansum(relevance) / max(np.isfinite(relevance).sum(), 1))


def _estimate(measure: Callable[[np.ndarray], float], values: np.ndarray) -> str:
    return with_interval(lambda sample, _: measure(sample), values, values)


def _difference(measure: Callable[[np.ndarray], float], first: np.ndarray, second: np.ndarray) -> str:
    return with_interval(lambda one, other: measure(one) - measure(other), first, second)
