import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from prism_local.cli import main
from support import cli_reference
from support.corpora import HEADLINE, VOICES

TEXT = "The council met on Tuesday.\n\nIts reckless, idiotic scheme is a disgraceful betrayal by corrupt radicals.\n"


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def test_json_is_the_analyzers_report(analyzer, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, "utf-16", newline="\r\n")
    result = run("analyze", tmp_path / "a.txt", "--json", "--device", "cpu", "--sensitivity", "cautious")
    assert json.loads(result.stdout) == analyzer.analyze(TEXT, sensitivity="cautious").to_dict()


@pytest.fixture
def loaded(analyzer, monkeypatch):
    monkeypatch.setattr(sys.modules["prism_local.cli.analyze"], "Analyzer", lambda **options: analyzer)


def test_others_bias_is_one_flag_away_and_the_headline_is_marked(loaded):
    own, every = (
        " ".join(run("analyze", "-", "--title", HEADLINE, *flag, input=VOICES).stdout.split())
        for flag in ([], ["--quoted"])
    )
    assert own.startswith(f"{HEADLINE} Headline: Loaded language")
    assert "1 of 5" in own and "cowardly" in own and "disgraceful" not in own and "--quoted to see 1 more" in own
    assert "2 of 5" in every and "The speaker (Ann Reyes)" in every and "--quoted" not in every
    assert "Named Ann Reyes: 2 sentences [2, 3] Unnamed officials: 1 sentence [4]" in own
    assert "Set aside as not the article [6] Sign up" in own


def test_a_block_quotation_is_not_the_writers(loaded, shared_data):
    report = json.loads(run("analyze", shared_data.parent / "cases/blockquote.html", "--json").stdout)
    [rant] = [sentence for sentence in report["sentences"] if sentence["flagged"]]
    assert (rant["quoted"], rant["voice"], report["summary"]["marked"]) == (True, "quoted", 0)
    assert report["quotations"] == [{"start": rant["start"], "end": rant["end"]}]


def test_html_on_standard_input_is_laid_out_for_reading(loaded):
    result = run("analyze", "-", input=f"<article><h1>Council</h1><p>{TEXT}</p></article>")
    assert result.stdout.startswith("Council\n")
    assert "likely biased" in result.stdout
    assert "reckless, idiotic scheme" in result.stdout


@pytest.mark.parametrize("name", ["missing.txt", "two\nlines\x1b]0;x\x07"])
def test_a_failure_is_one_clean_line(name):
    result = run("analyze", name)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.removesuffix("\n").isprintable()


def test_an_unusable_home_is_one_line(home):
    home.write_text("a file")
    (line,) = run("token").stderr.splitlines()
    assert str(home) in line


def test_rotating_the_token_renews_the_extension(home):
    old = run("token").stdout
    assert str(home / "extension-chromium") in run("extension").stdout
    new = run("token", "--rotate").stdout
    assert old != new == run("token").stdout
    assert json.loads((home / "extension-chromium" / "config.json").read_text()) == {"port": 7747, "token": new.strip()}


def test_starting_imports_nothing_that_only_some_commands_need():
    heavy = {"torch", "transformers", "llama_cpp", "flask", "trafilatura", "requests"}
    check = f"import sys, prism_local.cli; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == ""


def test_the_reference_is_current():
    assert cli_reference.PAGE.read_text("utf-8") == cli_reference.updated_page(), "Run `make docs`."
