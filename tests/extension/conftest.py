from collections.abc import Iterator

import pytest
from playwright.sync_api import expect

from .driver import TIMEOUT_S, Reader, reader_with, write_extension
from .scripted_server import ScriptedServer

expect.set_options(timeout=TIMEOUT_S * 1000)


@pytest.fixture(scope="module")
def browser(chromium_path, tmp_path_factory) -> Iterator[Reader]:
    """Closed after each module, because a second Playwright cannot start in this thread while it runs."""
    folder = tmp_path_factory.mktemp("browser")
    extension = write_extension(folder / "extension", folder / "home", port=7747)
    # No test may reach a server of the user's own on the default port.
    (extension / "config.json").unlink()
    with reader_with(extension, chromium_path, folder / "profile") as reader:
        yield reader


@pytest.fixture
def reader(browser: Reader, live_server) -> Reader:
    """The extension exactly as `prism-local extension` writes it for the real server."""
    write_extension(browser.folder, live_server.home, live_server.port)
    browser.worker.evaluate("chrome.storage.local.clear()")
    return browser


@pytest.fixture
def script(browser: Reader) -> Iterator[ScriptedServer]:
    """Points `browser` at a scripted server."""
    with ScriptedServer() as server:
        browser.configure(server.port, server.token)
        yield server
