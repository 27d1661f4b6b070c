"""Drives the extension in Chromium as a reader does: open a page, click the icon, look."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import BrowserContext, Page, Route, sync_playwright

from .base import TIMEOUT_S, BaseReader

STORY_URL = "https://news.test/local/story"
"""Not loopback, so that only the click's `activeTab` grant lets the extension in."""
CHROMIUM_FLAGS = (
    "--enable-unsafe-extension-debugging",
    "--enable-remote-extensions",  # Debian's launcher otherwise disables all that its own flags do not load.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--no-proxy-server",
    "--process-per-site",  # Twenty tabs then start one process.
)

# Playwright cannot see a service worker's replies, and the tests compare the page with the server's own words.
_RECORD_REPORTS = """() => {
  const original = fetch;
  globalThis.fetch = async (...request) => {
    const response = await original(...request);
    if (response.ok && response.url.endsWith("/v1/analyze")) {
      globalThis.lastReport = await response.clone().json();
      globalThis.firstReport ??= lastReport;
    }
    return response;
  };
}"""
# On install the extension makes its menu and then reads config.json. If `configure` were writing that just then, the
# settings would open, and their tab would take a test's first click.
_IS_INSTALLED = """async () => {
  const hasMenu = await chrome.contextMenus.update("selection", {}).then(() => true, () => false);
  await fetch("/config.json").then((response) => response.text()).catch(() => {});
  return hasMenu;
}"""
_ACTIVE_TAB = "(await chrome.tabs.query({active: true, lastFocusedWindow: true}))[0].id"


class Reader(BaseReader):
    def __init__(self, context: BrowserContext, folder: Path):
        self.context, self.folder = context, folder
        self.cdp = context.browser.new_browser_cdp_session()
        with context.expect_event("serviceworker") as started:
            self.extension_id = self.cdp.send("Extensions.loadUnpacked", {"path": str(folder)})["id"]
        self.worker = started.value
        self.page = self._blank = context.pages[0]
        self.wait_for(lambda: self.worker.evaluate("!!globalThis.chrome?.action?.onClicked.hasListeners()"))
        self.wait_for(lambda: self.worker.evaluate(_IS_INSTALLED))
        self.worker.evaluate(_RECORD_REPORTS)

    def open(
        self, html: str | bytes, url: str = "", headers: dict[str, str] | None = None, beside: bool = False
    ) -> Page:
        """Every other request of the page is blocked. With `beside`, the other tabs stay."""
        if not beside:
            self.close_tabs()
        self.page = self.context.new_page()
        served = False

        def serve(route: Route) -> None:
            nonlocal served
            if route.request.url.startswith("chrome-extension:"):
                return route.continue_()
            if served:
                # Unlike a failed navigation, a cancelled one leaves the page in place.
                return route.abort("aborted")
            served = True
            route.fulfill(body=html, headers={"Content-Type": "text/html; charset=utf-8", **(headers or {})})

        self.page.route("**/*", serve)
        self.page.goto(url or STORY_URL, wait_until="domcontentloaded")
        return self.page

    def open_tab(self, url: str) -> Page:
        self.page = self.context.new_page()
        self.page.goto(url)
        return self.page

    def close_tabs(self) -> None:
        self.page = self._blank
        for page in self.context.pages:
            if page is not self._blank:
                page.close()

    def switch_to(self, tab: Page) -> None:
        self.page = tab
        tab.bring_to_front()

    @property
    def address(self) -> str:
        return f"chrome-extension://{self.extension_id}/"

    def click_icon(self) -> None:
        tabs = self.cdp.send("Target.getTargets", {"filter": [{"type": "tab"}]})["targetInfos"]
        tabs = [tab for tab in tabs if tab["url"] != self._blank.url]
        tab = tabs[0] if len(tabs) == 1 else next(tab for tab in tabs if tab["url"] == self.page.url)
        self.cdp.send("Extensions.triggerAction", {"id": self.extension_id, "targetId": tab["targetId"]})

    def choose_from_menu(self, selected: str) -> None:
        self._fire("contextMenus.onClicked", {"menuItemId": "selection", "selectionText": selected})

    def press_shortcut(self) -> None:
        self._fire("commands.onCommand", "toggle-marks")

    def in_perspectives(self, function: str) -> Any:
        frames = [frame for frame in self.page.frames if frame.url.endswith("perspectives.html")]
        return frames[0].evaluate(function) if frames else None

    def _fire(self, event: str, argument: Any) -> None:
        """Stands in for a menu or a shortcut, which headless Chromium has no way to press."""
        self.worker.evaluate(
            f"async (argument) => chrome.{event}.dispatch(argument, await chrome.tabs.get({_ACTIVE_TAB}))", argument
        )

    def evaluate(self, function: str, argument: Any = None) -> Any:
        return self.page.evaluate(function, argument)

    def move_pointer(self, x: float, y: float, click: bool = False) -> None:
        (self.page.mouse.click if click else self.page.mouse.move)(x, y)

    def pixels(self) -> bytes:
        return self.page.screenshot(clip={"x": 0, "y": 0, "width": 400, "height": 400})

    def pause(self, seconds: float) -> None:
        self.page.wait_for_timeout(seconds * 1000)

    def analyze(self) -> dict[str, Any] | None:
        """Clicks, waits for the outcome, and returns the server's report if there was one."""
        self.forget_reports()
        super().analyze()
        return self.report

    def forget_reports(self) -> None:
        self.worker.evaluate("globalThis.firstReport = globalThis.lastReport = null")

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
    def first_report(self) -> dict[str, Any] | None:
        return self.worker.evaluate("globalThis.firstReport")

    @property
    def panel(self):
        return self.page.locator("#prism-local-host .panel")

    @property
    def card(self):
        return self.page.locator("#prism-local-host .card")

    @property
    def origins(self) -> set[str]:
        return set(self.worker.evaluate("chrome.permissions.getAll()")["origins"])

    @property
    def badge(self) -> str:
        return self.worker.evaluate(f"async () => chrome.action.getBadgeText({{tabId: {_ACTIVE_TAB}}})")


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
