"""The background script's lifetime. Playwright attaches a debugger, which keeps it alive, so this uses bare CDP."""

import itertools
import json
import subprocess
import sys
import time
from collections.abc import Iterator

import pytest

from .base import TIMEOUT_S, page_source, write_extension
from .driver import CHROMIUM_FLAGS
from .scripted_server import ScriptedServer

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell to pass Chromium its pipes")

LONGER_THAN_IDLE_LIMIT_S = 34
PANEL_TEXT = "document.getElementById('prism-local-host')?.shadowRoot.querySelector('.panel').innerText ?? ''"


class BareBrowser:
    def __init__(self, chromium_path, profile):
        flags = ["--headless", "--no-sandbox", "--remote-debugging-pipe", f"--user-data-dir={profile}", *CHROMIUM_FLAGS]
        # Chromium reads commands from descriptor 3 and answers on 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh"]
        command = [*shell, chromium_path, *flags, "about:blank"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ids = itertools.count(1)
        self.session = None

    def send(self, method, **params):
        message = {"id": next(self.ids), "method": method, "params": params}
        if not method.startswith(("Target", "Extensions", "Browser")):
            message["sessionId"] = self.session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            reply = json.loads(b"".join(iter(self._read_byte, b"\0")))
            if reply.get("id") == message["id"]:
                assert "error" not in reply, reply
                return reply["result"]

    def _read_byte(self):
        byte = self.process.stdout.read(1)
        assert byte, "Chromium has exited"
        return byte

    def target(self, kind):
        return wait_for(lambda: self.send("Target.getTargets", filter=[{"type": kind}])["targetInfos"])[0]["targetId"]

    def evaluate(self, expression):
        return self.send("Runtime.evaluate", expression=expression)["result"].get("value")


def wait_for(condition):
    deadline = time.monotonic() + TIMEOUT_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.2)
    return result


@pytest.fixture
def waiting(chromium_path, tmp_path) -> Iterator[tuple[BareBrowser, ScriptedServer]]:
    """A browser whose request the server has received and not yet answered."""
    with ScriptedServer() as server:
        server.may_answer.clear()
        server.page = page_source("column")
        folder = write_extension(tmp_path / "extension", tmp_path / "home", server.port)
        server.token = json.loads((folder / "config.json").read_text())["token"]
        browser = BareBrowser(chromium_path, tmp_path / "profile")
        with browser.process:
            try:
                extension = browser.send("Extensions.loadUnpacked", path=str(folder))["id"]
                attached = browser.send("Target.attachToTarget", targetId=browser.target("page"), flatten=True)
                browser.session = attached["sessionId"]
                browser.send("Page.navigate", url=f"http://localhost:{server.port}/story")
                wait_for(lambda: browser.evaluate("document.title && document.readyState === 'complete'"))

                def clicked():
                    # A click is lost if it comes before the new extension has registered its listener.
                    browser.send("Extensions.triggerAction", id=extension, targetId=browser.target("tab"))
                    return server.posts

                wait_for(clicked)
                yield browser, server
            finally:
                browser.process.terminate()


def test_a_slow_request_keeps_the_worker_alive_and_is_repeated_if_it_is_stopped(waiting):
    browser, server = waiting
    time.sleep(LONGER_THAN_IDLE_LIMIT_S)
    assert len(server.posts) == 1

    browser.send("ServiceWorker.enable")
    browser.send("ServiceWorker.stopAllWorkers")
    wait_for(lambda: len(server.posts) == 2)
    server.may_answer.set()
    wait_for(lambda: "sentences marked" in browser.evaluate(PANEL_TEXT).lower())
