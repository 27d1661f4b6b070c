"""`prism-local doctor`."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import metadata

import pytest
from click.testing import CliRunner

from prism_local.cli import main
from prism_local.system import checks
from prism_local.system.extension_folder import default_folder, write_extension
from prism_local.userdata.chosen_pack import choose
from prism_local.userdata.tokens import current_token, proof, rotate_token
from prism_models.pack import Pack
from prism_models.runtime.checkpoint import SHIPPED, checkpoint_hash
from prism_models.runtime.device import Device
from support.hub import running_hub
from support.servers import free_port


@pytest.fixture
def no_models(tmp_path, monkeypatch):
    monkeypatch.setenv("PRISM_LOCAL_CACHE", str(tmp_path / "cache"))
    with running_hub(tmp_path / "hub") as hub:
        asked = []
        hub.on_request = lambda: asked.append(True)
        yield tmp_path / "cache"
    assert not asked


def doctor(port):
    return CliRunner().invoke(main, ["doctor", "--port", str(port)], catch_exceptions=False)


def failure(findings):
    [finding] = checks.guarded(findings)
    assert finding.verdict == "FAIL"
    return f"{finding.text} {finding.fix}"


def test_a_sound_install_passes_and_the_server_proves_itself(live_server, monkeypatch):
    monkeypatch.setenv("PRISM_LOCAL_HOME", str(live_server.home))
    result = doctor(live_server.port)
    assert result.exit_code == 0, result.output
    assert "proved that it knows your token" in result.output and "analysed a trial sentence" in result.output
    assert re.search(r"They take \d+ MB of disk", result.output) and live_server.token not in result.output


def test_before_the_first_run_it_fails_and_downloads_and_writes_nothing(no_models, home):
    result = doctor(free_port())
    assert result.exit_code == 1 and result.output.count("FAIL") == 1
    assert re.search(r"after a download of [\d.]+ GB, and needs about [\d.]+ GB of disk and 1 GB of", result.output)
    assert "the server is not running" in result.output
    assert not no_models.exists() and not home.exists()


def test_a_damaged_model_is_named(no_models):
    (no_models / "v1" / f"prism-{checkpoint_hash(SHIPPED / 'prism')}").mkdir(parents=True)
    damaged, missing = checks.check_models(None)
    assert "prism model" in damaged.text and "rebuild" in damaged.fix and "hierbias, embedder" in missing.text


def test_a_gpu_that_lacks_cublas_is_named_with_its_fix(analyzer, monkeypatch):
    monkeypatch.setattr(analyzer, "device", Device("cpu", "CUDA failed a trial run", "Install cuBLAS."))
    monkeypatch.setattr(checks, "Analyzer", lambda *arguments: analyzer)
    [finding] = checks.check_device("auto", None, None)
    assert (finding.verdict, finding.fix) == ("note", "Install cuBLAS.")


def test_a_server_with_another_token_is_not_ours(live_server):
    current_token()
    assert "cannot prove" in failure(checks.check_port(live_server.port))


@pytest.mark.parametrize("kind", ["stranger", "replay", "old"])
def test_the_ports_holder_is_questioned_without_the_token(kind):
    token, heard = current_token(), []

    class Holder(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(f"{self.path} {self.headers}")
            nonce = self.path.partition("=")[2] if kind == "old" else "0" * 32
            health = {"service": "prism-local", "version": "0.0.1", "proof": proof(token, port, nonce)}
            self.wfile.write(
                b"HTTP/1.0 200 OK\r\n\r\n" + (b"<p>" if kind == "stranger" else json.dumps(health).encode())
            )

    with HTTPServer(("127.0.0.1", 0), Holder) as server:
        port = server.server_port
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            said = failure(checks.check_port(port))
        finally:
            server.shutdown()
    assert {"stranger": "Another program", "replay": "cannot prove", "old": "version 0.0.1"}[kind] in said
    assert len(heard) == 1 and token not in heard[0]


def test_open_permissions_come_with_their_fix(home):
    current_token()
    home.chmod(0o755)
    assert [finding.verdict for finding in checks.check_folder()] == ["note"]
    home.chmod(0o777)
    assert f"chmod 700 {home}" in failure(checks.check_folder())
    home.chmod(0o700)
    (home / "token.json").chmod(0o644)
    assert "token --rotate" in failure(checks.check_folder())


def test_a_damaged_token_is_reported_and_not_replaced(home):
    current_token()
    (home / "token.json").write_text("{")
    assert "token --rotate" in failure(checks.check_token())
    assert (home / "token.json").read_text() == "{"


def test_a_stale_extension_folder_is_named():
    write_extension(default_folder("chromium"), "chromium", 8123)
    assert "--port 8124" in failure(checks.check_extension(8124))
    rotate_token()
    assert "prism-local extension" in failure(checks.check_extension(8123))


def test_a_spoilt_pack_is_named(tmp_path):
    (tmp_path / "pack.json").write_bytes(Pack.load().to_bytes())
    choose(tmp_path / "pack.json")
    (tmp_path / "pack.json").write_text("{")
    assert "topics use" in failure(checks.check_pack(None))


def test_missing_and_outdated_libraries_are_named(monkeypatch):
    monkeypatch.setattr(metadata, "requires", lambda name: ["flask>=99", "absent-one", "absent-two; extra == 'mine'"])
    said = failure(checks.check_install())
    assert "not >=99; absent-one is missing." in said and "pip install ." in said


def test_a_home_that_is_a_file_fails_without_a_crash(no_models, home):
    home.write_text("")
    result = doctor(free_port())
    assert result.exit_code == 1 and "not a folder that you can write to" in result.output
