import json
import random
import re
from pathlib import Path

import pytest
import torch
from click.testing import CliRunner

from prism_local import Analyzer, PrismError
from prism_models.runtime.checkpoint import SHIPPED, Manifest
from prism_models.runtime.hub import pin
from prism_train import loop
from prism_train.backbone import Backbone
from prism_train.cli import main
from prism_train.data.sentences import Labelled
from prism_train.evaluate import fill_blocks
from prism_train.headlines import headline_figures
from prism_train.hierbias.losses import BiasHeads, Window
from prism_train.hierbias.model import HierBiasModel
from prism_train.prism.retrieval import load_examples
from prism_train.swapping import Swap

PLAIN, LOADED = "The council met on Monday.", "What a vile scheme."
WRITERS = {"voice": "writer", "in_article": True}
SENTENCES = [
    Labelled(PLAIN, False, None, (), own=False, **WRITERS),
    Labelled(LOADED, True, "loaded_language", ((7, 11),), own=True, **WRITERS),
]
PLAN = [[Window(SENTENCES), Window(SENTENCES[::-1])]] * 80


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, (result.output, result.exception)


def train(base, out, rank=4, plan=PLAN):
    torch.manual_seed(0)
    recipe = loop.Recipe(str(base), rank, 2, 5e-3, 1, 4)
    model = HierBiasModel(Backbone(pin(recipe.base), rank, recipe.layers))
    loop.train(model, plan, recipe, out, torch.device("cpu"))
    model.save(out, "hierbias", pin(recipe.base), recipe)


@pytest.mark.parametrize("rank", [4, 0], ids=["adapter", "full"])
def test_what_a_model_learns_is_served_after_export(tiny_base, tmp_path, analyzer, rank):
    train(tiny_base, tmp_path / "run", rank)
    run("export", tmp_path / "run", "--out", tmp_path / "models")
    report = Analyzer(models=tmp_path / "models").analyze(f"{PLAIN} {LOADED}")
    assert [sentence.type for sentence in report.sentences] == [None, "loaded_language"]
    assert [report.text[word.start : word.end] for word in report.sentences[1].words] == ["vile"]
    assert report.models["hierbias"] != analyzer.versions["hierbias"]
    assert report.models["prism"] == analyzer.versions["prism"]
    assert f"| rank | {rank} |" in (tmp_path / "models/hierbias/README.md").read_text()


def test_a_resumed_run_ends_with_the_same_weights(tiny_base, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SAVE_SECONDS", 0)
    train(tiny_base, tmp_path / "whole", plan=PLAN[:8])
    with pytest.raises(TypeError):
        train(tiny_base, tmp_path / "resumed", plan=PLAN[:4] + [None] * 4)
    train(tiny_base, tmp_path / "resumed", plan=[None] * 4 + PLAN[:4])
    for name in ("encoder.safetensors", "heads.safetensors"):
        assert (tmp_path / "resumed" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    with pytest.raises(PrismError, match="other settings"):
        train(tiny_base, tmp_path / "resumed", rank=2, plan=PLAN[:8])


def test_training_never_writes_into_an_unrelated_folder(tiny_base, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(PrismError, match="not empty"):
        train(tiny_base, tmp_path)


def test_the_kl_term_depends_on_the_type_head():
    torch.manual_seed(0)
    heads, vectors, windows = BiasHeads(8).eval(), torch.randn(2, 8), [Window(SENTENCES)]
    before = heads.bias_loss(vectors, windows, alpha=0, beta=1).item()
    heads.types.bias.data[-1] += 3
    assert heads.bias_loss(vectors, windows, alpha=0, beta=1).item() != pytest.approx(before, abs=0.01)


@pytest.mark.parametrize("command", [["hierbias", "--annolexical", 10], ["prism", "--depth", 1]], ids=lambda c: c[0])
def test_the_commands_train_on_the_public_data(shared_data, tiny_base, tmp_path, command, monkeypatch):
    monkeypatch.setattr("prism_train.prism.train.load_examples", lambda data: load_examples(data)[::200])
    for size in ("REPORTS", "COLUMNS", "SPLICES"):
        monkeypatch.setattr(f"prism_train.hierbias.comments.{size}", 4)
    released = Path(__file__).parents[1] / "server/released/corrections.jsonl"
    options = ["--data", shared_data, "--base", tiny_base, "--corrections", released, "--epochs", 1, "--max-steps", 3]
    run(*command, *options, "--out", tmp_path / "run")
    run("export", tmp_path / "run", "--out", tmp_path / "models")
    report = Analyzer(models=tmp_path / "models").analyze("Gun laws should be stricter.")
    assert report.models[command[0]] == Manifest.load(tmp_path / "models" / command[0]).version


def test_a_model_of_the_earlier_format_is_refused(tmp_path):
    fields = json.loads((SHIPPED / "prism/model.json").read_bytes())
    (tmp_path / "model.json").write_text(json.dumps(fields | {"format": 1}))
    with pytest.raises(PrismError, match="format 1.*Train it again"):
        Manifest.load(tmp_path)


def test_swapping_exchanges_the_camps_and_moves_offsets_with_the_text():
    text, swap = "Donald Trump and conservative Republicans blasted them, Trump said.", Swap(random.Random(0))
    swapped = re.fullmatch(r"\S+ (\S+) and liberal Democrats blasted them, \1 said\.", swap.text(text))
    assert swapped and swapped[1] != "Trump"
    assert swap.offset(text, text.index("blasted")) == swapped[0].index("blasted")


def test_only_measured_blocks_of_the_docs_are_replaced():
    page = "<!-- a -->\nold\n<!-- /a -->\ntext\n<!-- b -->\nkept\n<!-- /b -->"
    assert fill_blocks(page, {"a": "new"}) == page.replace("old", "new")


def test_the_readmes_figures_are_those_of_the_model_cards():
    cards = "".join(path.read_text("utf-8") for path in SHIPPED.glob("*/README.md"))
    headlines = headline_figures(dict(re.findall(r"(?s)<!-- ([\w-]+) -->(.*?)<!-- /\1 -->", cards)))
    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    assert len(headlines) == 3 and fill_blocks(readme, headlines) == readme
