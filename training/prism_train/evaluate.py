"""Runs the parts of the evaluation, and writes their figures to a folder or into the docs."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from prism_local import Analyzer
from prism_models.errors import PrismError
from prism_models.runtime.checkpoint import SHIPPED
from prism_train.bench.search import placing_figures, search_figures
from prism_train.data.allsides import sample_articles
from prism_train.figures import Blocks
from prism_train.headlines import headline_figures
from prism_train.hierbias.ablations import ablation_figures
from prism_train.hierbias.evaluate import bias_figures
from prism_train.prism.evaluate import outlet_figures, stance_figures
from prism_train.prism.evaluate_mining import mining_figures
from prism_train.prism.evaluate_topics import topic_figures
from prism_train.prism.experiments import experiment_figures
from prism_train.prism.perspectives import perspective_figures
from prism_train.prism.stories import story_figures
from prism_train.statements import statement_figures

DOCS = Path(__file__).parents[2] / "docs"


def evaluate_models(
    parts: Sequence[str], data: Path, models: Path | None, out: Path, publish: bool, per_outlet: int
) -> None:
    if publish and (models or not DOCS.is_dir()):
        raise PrismError("--publish is for the shipped models, in a checkout. Use --out instead.")
    images = DOCS / "images" if publish else out
    out.mkdir(parents=True, exist_ok=True)
    analyzer = Analyzer(models=models)
    runs: dict[str, Callable[[], Blocks]] = {
        "bias": lambda: bias_figures(analyzer, data, images / "calibration.png"),
        "ablations": lambda: ablation_figures(data),
        "topics": lambda: topic_figures(analyzer, data),
        "stance": lambda: stance_figures(analyzer, data),
        "outlets": lambda: outlet_figures(analyzer, sample_articles(data, "test", per_outlet)),
        "experiments": lambda: experiment_figures(analyzer, data, per_outlet),
        "stories": lambda: story_figures(analyzer.embedder, data),
        "perspectives": lambda: perspective_figures(analyzer.embedder, data),
        "statements": lambda: statement_figures(analyzer, data),
        "search": search_figures,
        "placing": placing_figures,
        "mining": lambda: mining_figures(analyzer),
    }
    for part in parts or runs:
        blocks = runs[part]()
        text = "\n".join(f"## {name}\n\n{block}\n" for name, block in blocks.items())
        print(text, flush=True)
        (out / f"{part}.md").write_text(text, "utf-8")
        if publish:
            for page in [*DOCS.glob("*.md"), *SHIPPED.glob("*/README.md"), DOCS.parent / "README.md"]:
                page.write_text(fill_blocks(page.read_text("utf-8"), blocks | headline_figures(blocks)), "utf-8")


def fill_blocks(page: str, blocks: Blocks) -> str:
    """Replaces what lies between `<!-- name -->` and `<!-- /name -->`."""
    return re.sub(
        r"<!-- ([\w-]+) -->.*?<!-- /\1 -->",
        lambda match: (
            f"<!-- {match[1]} -->\n{blocks[match[1]]}\n<!-- /{match[1]} -->" if match[1] in blocks else match[0]
        ),
        page,
        flags=re.DOTALL,
    )
