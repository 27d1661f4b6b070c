import json
import os
import subprocess
import sys
from zipfile import ZipFile

from prism_local.system.extension_folder import BROWSERS, write_extension
from prism_local.system.extension_zips import write_zip

from .base import node_module


def test_a_zip_is_the_folder_without_its_token(tmp_path):
    subprocess.run([sys.executable, "-m", "prism_local.system.extension_zips", tmp_path / "dist"], check=True)
    for browser in BROWSERS:
        folder = tmp_path / browser
        write_extension(folder, browser, 8123)
        written = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}
        del written["config.json"], written["written-by-prism-local.json"]
        [path] = (tmp_path / "dist").glob(f"*-{browser}.zip")
        with ZipFile(path) as archive:
            assert {name: archive.read(name) for name in archive.namelist()} == written


def test_firefoxs_zip_passes_web_ext_lint(tmp_path):
    with ZipFile(write_zip(tmp_path, "firefox")) as archive:
        archive.extractall(tmp_path / "unpacked")
    gecko = json.loads((tmp_path / "unpacked/manifest.json").read_text())["browser_specific_settings"]["gecko"]
    assert gecko["data_collection_permissions"] == {"required": ["browsingActivity", "websiteContent"]}
    command = [node_module(".bin/web-ext"), "lint", "--source-dir", tmp_path / "unpacked", "--output", "json"]
    linted = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"NO_UPDATE_NOTIFIER": "1"})
    findings = json.loads(linted.stdout)
    assert (findings["errors"], findings["warnings"], linted.returncode) == ([], [], 0)
