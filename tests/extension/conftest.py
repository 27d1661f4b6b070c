import shutil
from collections.abc import Iterator

import pytest
from playwright.sync_api import expect

from support.servers import free_port

from .base import SERVER_SITE, TIMEOUT_S, BaseReader, write_extension
from .driver import Reader, reader_with
from .firefox import FirefoxReader, firefox_with
from .local_servers import Site, WatchedServer
from .scripted_server import ScriptedServer

expect.set_options(timeout=TIMEOUT_S * 1000)


@pytest.fixture(scope="package")
def _chromium(chromium_path, tmp_path_factory) -> Iterator[Reader]:
    """Closed after this folder's tests, because a second Playwright cannot start in this thread while it runs."""
    folder = tmp_path_factory.mktemp("chromium")
    # A free port, so that no test can reach a server of the user's own.
    extension = write_extension(folder / "extension", folder / "home", free_port())
    with reader_with(extension, chromium_path, folder / "profile") as reader:
        yield reader


@pytest.fixture(scope="package")
def _firefox(tmp_path_factory) -> Iterator[FirefoxReader]:
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if not path:
        pytest.fail("Firefox is not installed. Run `make browser`.")
    folder = tmp_path_factory.mktemp("firefox")
    extension = write_extension(folder / "extension", folder / "home", free_port(), "firefox")
    with firefox_with(extension, path, folder / "profile") as reader:
        yield reader


@pytest.fixture
def browser(_chromium: Reader) -> Iterator[Reader]:
    yield _chromium
    _chromium.close_tabs()
    _chromium.worker.evaluate("chrome.storage.local.clear()")


@pytest.fixture
def firefox(_firefox: FirefoxReader) -> Iterator[FirefoxReader]:
    yield _firefox
    _firefox.close_tabs()


@pytest.fixture
def server(analyzer, home) -> Iterator[WatchedServer]:
    with WatchedServer(analyzer) as server:
        yield server


@pytest.fixture
def site() -> Iterator[Site]:
    """On 127.0.0.1, which the extension may enter without a click."""
    with Site() as site:
        yield site


@pytest.fixture(params=["chromium", "firefox"])
def either(request, server) -> BaseReader:
    """Each browser in turn, with the real server."""
    reader = request.getfixturevalue("browser" if request.param == "chromium" else "firefox")
    reader.configure(server.port, server.token)
    return reader


@pytest.fixture
def consenting(browser: Reader) -> Iterator[Reader]:
    """Headless Chromium cannot show its prompt, so the answers are given beforehand on its own extensions page."""

    def consent(*patterns: str) -> None:
        browser.open_tab("chrome://extensions")
        grant = "([id, site]) => chrome.developerPrivate.addHostPermission(id, site)"
        for pattern in patterns:
            browser.evaluate(grant, [browser.extension_id, pattern])

    consent("*://daily.test/*", "*://www.daily.test/*", "*://*/*")
    yield browser
    # The other tests must find the extension as it is installed, with no way into a page but the click.
    browser.worker.evaluate("chrome.permissions.remove({origins: ['*://*/*']})")
    consent(SERVER_SITE)
    browser.open_settings()
    browser.evaluate("(site) => chrome.permissions.request({origins: [site]})", SERVER_SITE)
    assert browser.origins == {SERVER_SITE}


@pytest.fixture(params=["chromium", "firefox"])
def either_everywhere(request, server) -> Iterator[BaseReader]:
    """As `either`, with "On all articles" ticked."""
    reader = request.getfixturevalue("consenting" if request.param == "chromium" else "firefox")
    reader.configure(server.port, server.token)

    def switch(on: bool) -> None:
        reader.open_settings()
        reader.press("#everywhere")
        is_on = "() => chrome.storage.local.get('sites').then(({sites}) => !!sites?.includes('*://*/*'))"
        reader.wait_for(lambda: reader.evaluate(is_on) == on)

    switch(True)
    yield reader
    switch(False)


@pytest.fixture
def script(browser: Reader) -> Iterator[ScriptedServer]:
    """Points `browser` at a scripted server."""
    with ScriptedServer() as server:
        browser.configure(server.port, server.token)
        yield server
