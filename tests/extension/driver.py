"""Drives the extension in Chromium as a reader does: open a page, click the icon, look."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import BrowserContext, Page, Route, sync_playwright

from support.servers import COMMAND

PAGES = Path(__file__).parent / "pages"
TIMEOUT_S = 180
STORY_URL = "https://news.test/local/story"
"""Not loopback, so that only the click's `activeTab` grant lets the extension in."""
CHROMIUM_FLAGS = (
    "--enable-unsafe-extension-debugging",
    "--enable-remote-extensions",  # Debian's launcher otherwise disables all that its own flags do not load.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--no-proxy-server",
)

# Playwright cannot see a service worker's replies, and the tests compare the page with the server's own words.
_RECORD_REPORTS = """() => {
  const original = fetch;
  globalThis.fetch = async (...request) => {
    const response = await original(...request);
    if (response.ok && response.url.endsWith("/v1/analyze")) globalThis.lastReport = await response.clone().json();
    return response;
  };
}"""
_SENTENCE_RANGES = """Array.from(CSS.highlights).filter(([name]) => !/words|current/.test(name))
  .flatMap(([, ranges]) => Array.from(ranges))
  .sort((a, b) => a.startContainer.getRootNode() === b.startContainer.getRootNode()
    ? a.compareBoundaryPoints(Range.START_TO_START, b) : 0)"""
_ACTIVE_TAB = "(await chrome.tabs.query({active: true, lastFocusedWindow: true}))[0].id"


def write_extension(folder: Path, home: Path, port: int) -> Path:
    command = [*COMMAND, "extension", "--out", str(folder), "--port", str(port)]
    subprocess.run(command, env={**os.environ, "PRISM_LOCAL_HOME": str(home)}, check=True, capture_output=True)
    return folder


def page_source(name: str) -> str:
    return (PAGES / f"{name}.html").read_text(encoding="utf-8")


class Reader:
    """A browser with the extension loaded from `folder`."""

    def __init__(self, context: BrowserContext, folder: Path):
        self.context, self.folder = context, folder
        self.cdp = context.browser.new_browser_cdp_session()
        with context.expect_event("serviceworker") as started:
            self.extension_id = self.cdp.send("Extensions.loadUnpacked", {"path": str(folder)})["id"]
        self.worker = started.value
        self.page: Page = context.pages[0]
        self.wait_for(lambda: self.worker.evaluate("!!globalThis.chrome?.action?.onClicked.hasListeners()"))
        self.worker.evaluate(_RECORD_REPORTS)

    def configure(self, port: int, token: str) -> None:
        (self.folder / "config.json").write_text(json.dumps({"port": port, "token": token}))

    def open(self, html: str | bytes, url: str = STORY_URL, headers: dict[str, str] | None = None) -> Page:
        """Shows `html` in a new tab, in place of the last, with every other request blocked."""
        previous, self.page = self.page, self.context.new_page()
        previous.close()
        served = False

        def serve(route: Route) -> None:
            nonlocal served
            if served:
                # Unlike a failed navigation, a cancelled one leaves the page in place.
                return route.abort("aborted")
            served = True
            route.fulfill(body=html, headers={"Content-Type": "text/html; charset=utf-8", **(headers or {})})

        self.page.route("**/*", serve)
        self.page.goto(url, wait_until="domcontentloaded")
        return self.page

    def click_icon(self) -> None:
        tabs = self.cdp.send("Target.getTargets", {"filter": [{"type": "tab"}]})["targetInfos"]
        tab = next(tab for tab in tabs if not tab["url"].startswith("chrome-extension:"))
        self.cdp.send("Extensions.triggerAction", {"id": self.extension_id, "targetId": tab["targetId"]})

    def analyze(self) -> dict[str, Any] | None:
        """Clicks, waits for the outcome, and returns the server's report if there was one."""
        self.worker.evaluate("globalThis.lastReport = null")
        self.click_icon()
        self.wait_for_outcome()
        return self.report

    def wait_for_outcome(self) -> None:
        self.panel.locator(".body:not([aria-busy]) :is(.sentences, .retry)").wait_for()

    def wait_for(self, condition: Callable[[], Any]) -> None:
        deadline = time.monotonic() + TIMEOUT_S
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            self.page.wait_for_timeout(50)

    def in_content_script(self, function: str, argument: Any = None) -> Any:
        """Calls a JavaScript function in the extension's own world of the page. Needs a click first."""
        return self.worker.evaluate(
            f"""async (json) => (await chrome.scripting.executeScript(
              {{target: {{tabId: {_ACTIVE_TAB}}}, func: {function}, args: [json]}}))[0].result""",
            argument,
        )

    @property
    def report(self) -> dict[str, Any] | None:
        return self.worker.evaluate("globalThis.lastReport")

    @property
    def panel(self):
        return self.page.locator("#prism-local-host .panel")

    @property
    def card(self):
        return self.page.locator("#prism-local-host .card")

    @property
    def badge(self) -> str:
        return self.worker.evaluate(f"async () => chrome.action.getBadgeText({{tabId: {_ACTIVE_TAB}}})")

    @property
    def highlights(self) -> dict[str, list[str]]:
        """The text of each painted range, by the highlight's name without its prefix."""
        return self.page.evaluate(
            """() => Object.fromEntries(Array.from(CSS.highlights)
              .map(([name, ranges]) => [name.replace("prism-", ""), Array.from(ranges).map(String)]))"""
        )

    @property
    def sentence_marks(self) -> list[str]:
        """The text of the marked sentences in page order, with white space collapsed."""
        return [" ".join(text.split()) for text in self.page.evaluate(f"{_SENTENCE_RANGES}.map(String)")]

    def hover_over(self, sentence: str) -> None:
        index = self.sentence_marks.index(sentence)
        box = self.page.evaluate(f"{_SENTENCE_RANGES}[{index}].getClientRects()[0].toJSON()")
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@contextmanager
def reader_with(folder: Path, chromium_path: str | None, profile: Path, **options: Any) -> Iterator[Reader]:
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=chromium_path,
            channel="chromium",  # Playwright's default, its headless shell, cannot run extensions.
            args=list(CHROMIUM_FLAGS),
            ignore_default_args=["--disable-extensions"],
            timeout=TIMEOUT_S * 1000,
            **{"viewport": {"width": 1280, "height": 800}, "reduced_motion": "reduce", **options},
        )
        context.set_default_timeout(TIMEOUT_S * 1000)
        try:
            yield Reader(context, folder)
        finally:
            context.close()
