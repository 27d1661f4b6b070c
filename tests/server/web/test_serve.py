"""`prism-local serve` as a process."""

import http.client
import json
import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from prism_local.web.refusals import MAX_BODY_BYTES
from prism_models.runtime.disk import in_words
from support.servers import COMMAND, running_server

TEXT = "The zeppelin committee met on Tuesday. Its reckless, idiotic scheme is a disgrace."


def failure(*arguments, **env) -> str:
    result = subprocess.run(
        [*COMMAND, *arguments], env={**os.environ, **env}, capture_output=True, text=True, timeout=120
    )
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stderr


def test_it_prints_what_a_new_user_needs(live_server):
    printed, folder = live_server.log.read_text(), live_server.home / "extension-chromium"
    for part in (str(folder), "Load unpacked", "Device: ", f"{live_server.url}/#token={live_server.token}"):
        assert part in printed
    assert json.loads((folder / "config.json").read_text()) == {"port": live_server.port, "token": live_server.token}


def test_a_later_extension_gets_the_port_last_served(live_server, tmp_path, monkeypatch):
    monkeypatch.setenv("PRISM_LOCAL_HOME", str(live_server.home))
    subprocess.run([*COMMAND, "extension", "--out", tmp_path], check=True)
    assert json.loads((tmp_path / "config.json").read_text())["port"] == live_server.port


def test_nothing_read_is_printed_or_stored(live_server):
    before = live_server.log.read_text()
    for body in ({"text": TEXT}, {"html": "<b>zeppelin</b>"}, {"html": f"<article><p>{TEXT}"}):
        assert live_server.request("POST", "/v1/analyze", {**body, "url": "https://example.org/zeppelin"})[0] == 200
    assert live_server.request("GET", "/zeppelin")[0] == 404
    assert live_server.log.read_text() == before
    assert not any(b"zeppelin" in path.read_bytes() for path in live_server.home.rglob("*") if path.is_file())


def test_the_url_is_not_fetched(live_server):
    with socket.create_server(("127.0.0.1", 0)) as site:
        url = f"http://127.0.0.1:{site.getsockname()[1]}/story"
        assert live_server.request("POST", "/v1/analyze", {"html": f"<p>{TEXT}</p>", "url": url})[0] == 200
        site.setblocking(False)
        with pytest.raises(BlockingIOError):
            site.accept()


def test_an_oversized_upload_still_gets_its_json(live_server):
    status, reply = live_server.request("POST", "/v1/analyze", {"html": "a" * MAX_BODY_BYTES})
    assert (status, reply["error"]["code"]) == (413, "too_large")


@pytest.mark.parametrize(("length", "status"), [(str(10**10), 413), ("many", 400)])
def test_waitress_refuses_in_json(live_server, length, status):
    connection = http.client.HTTPConnection("127.0.0.1", live_server.port, timeout=30)
    connection.request("POST", "/v1/analyze", headers={"Content-Length": length})
    response = connection.getresponse()
    assert response.status == status
    assert json.load(response)["error"]["message"]


def test_many_tabs_at_once(live_server):
    with ThreadPoolExecutor(12) as pool:
        replies = [pool.submit(live_server.request, "POST", "/v1/analyze", {"text": TEXT}) for _ in range(12)]
        assert live_server.request("GET", "/v1/health")[1]["state"] == "ready"
    assert {reply.result()[0] for reply in replies} == {200}


def test_a_busy_port_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        (line,) = failure("serve", "--port", str(port)).splitlines()
    assert f"Port {port} is in use" in line


def test_a_failed_load_is_one_line(tmp_path):
    (line,) = failure("serve", "--port", "0", "--models", str(tmp_path)).splitlines()
    assert str(tmp_path) in line


def test_a_failed_download_says_so(tmp_path):
    empty = {"PRISM_LOCAL_CACHE": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    assert "Could not download" in failure("serve", "--port", "0", **empty).splitlines()[-1]


def test_it_answers_while_loading_and_stops_on_ctrl_c(home, tmp_path):
    # A hub that accepts and never answers keeps the server loading.
    with socket.create_server(("127.0.0.1", 0)) as hub:
        env = {"PRISM_LOCAL_CACHE": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "0"}
        env["HF_ENDPOINT"] = f"http://127.0.0.1:{hub.getsockname()[1]}"
        with running_server(home, env=env, wait_for=["loading"]) as server:
            hub.settimeout(120)
            with hub.accept()[0]:
                status, reply = server.request("POST", "/v1/analyze", {"text": TEXT})
                assert (status, reply["error"]["code"]) == (503, "loading")
                assert reply["progress"] == server.request("GET", "/v1/health")[1]["progress"]
            assert (reply["progress"]["step"], reply["progress"]["done"]) == ("Downloading the models", 0)
            printed = server.log.read_text()
            assert f"downloads {in_words(reply['progress']['total'])}" in printed and "#token=" in printed
            server.process.send_signal(signal.SIGINT)
            server.process.wait(30)
            assert "Traceback" not in server.log.read_text()
