"""The built wheel, installed outside the checkout with nothing to compile."""

import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from support.servers import free_port, running_server

REPOSITORY = Path(__file__).parents[2]
TEXT = "The council met on Tuesday to debate the budget. Its reckless, idiotic scheme is a disgraceful betrayal."


@pytest.fixture(scope="module")
def scripts(tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("installed")
    # `build` makes the wheel from the source archive, so this checks both.
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, REPOSITORY], check=True)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    scripts = folder / "venv" / "bin"
    install = [scripts / "pip", "install", "--quiet", "--no-compile", "--only-binary", ":all:", *folder.glob("*.whl")]
    subprocess.run(install, check=True)
    return scripts


def test_it_brings_no_training_or_mining_library(scripts):
    listed = json.loads(subprocess.check_output([scripts / "pip", "list", "--format", "json"]))
    assert not {"torch", "transformers", "llama_cpp_python"} & {package["name"] for package in listed}


def test_it_holds_the_table_of_outlets(scripts, tmp_path):
    said = subprocess.check_output([scripts / "prism-local", "library", "outlets", "Fox News"], cwd=tmp_path, text=True)
    assert "Ground News" in said


def test_extension(scripts, tmp_path):
    subprocess.run([scripts / "prism-local", "extension", "--out", "written"], cwd=tmp_path, check=True)

    def sources(root):
        return {path.relative_to(root) for name in ("src", "icons") for path in (root / name).rglob("*")}

    assert sources(tmp_path / "written") == sources(REPOSITORY / "extension")


def test_a_first_run_builds_the_models_and_later_ones_need_no_hub(scripts, tmp_path, home):
    command = [scripts / "prism-local"]
    env = {**os.environ, "PRISM_LOCAL_CACHE": str(tmp_path / "cache")}
    (tmp_path / "a.html").write_text(f"<article><p>{TEXT}</p></article>")
    report = json.loads(subprocess.check_output([*command, "analyze", "a.html", "--json"], cwd=tmp_path, env=env))
    assert report["text"] == TEXT

    env |= {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}", "HF_HUB_CACHE": str(tmp_path / "empty")}
    with running_server(home, command=command, env=env) as server:
        assert server.request("POST", "/v1/analyze", {"text": TEXT})[1]["sentences"] == report["sentences"]
        for path in ("/", "/static/main.js", "/static/sample.txt"):
            with urlopen(server.url + path) as response:
                assert response.read()
