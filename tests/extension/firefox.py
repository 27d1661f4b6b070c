"""Drives the extension in Firefox through Marionette, which can also reach the toolbar and the menus."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from marionette_driver.marionette import Marionette

from prism_local.system.extension_folder import GECKO_ID
from support.servers import free_port

from .base import ROOT, TIMEOUT_S, BaseReader
from .local_servers import Site

_EXTENSION = f"const extension = WebExtensionPolicy.getByID('{GECKO_ID}').extension;"
_API = """const api = ChromeUtils.importESModule("resource://gre/modules/ExtensionParent.sys.mjs")
  .ExtensionParent.apiManager.global;"""


class FirefoxReader(BaseReader):
    def __init__(self, marionette: Marionette, folder: Path, site: Site) -> None:
        self.marionette, self.folder, self._site = marionette, folder, site
        install = {"path": str(folder), "temporary": True, "allowPrivateBrowsing": True}
        marionette._send_message("Addon:Install", install)  # The client's own method cannot allow private windows.
        self.wait_for(lambda: self.in_browser("return extension.backgroundState") == "running")
        # On the stories' site, so that their process is started once.
        self._blank = marionette.current_window_handle
        marionette.navigate("http://news.test/")

    def in_browser(self, script: str) -> Any:
        """Runs in the browser's own window."""
        with self.marionette.using_context("chrome"):
            return self.marionette.execute_script(_EXTENSION + _API + script)

    def open(self, html: str, url: str = "", headers: dict[str, str] | None = None) -> str:
        self._site.html, self._site.headers = html, headers or {}
        self.close_tabs()
        return self.open_tab(url or "http://news.test/local/story")

    def close_tabs(self) -> None:
        for tab in self.marionette.window_handles:
            if tab != self._blank:
                self.marionette.switch_to_window(tab, focus=False)
                self.marionette.close()
        self.switch_to(self._blank)

    def open_tab(self, url: str) -> str:
        tab = self.marionette.open(type="tab", focus=True)["handle"]
        self.switch_to(tab)
        self.marionette.navigate(url)
        return tab

    def switch_to(self, tab: str) -> None:
        self.marionette.switch_to_window(tab)

    @contextmanager
    def private_window(self, url: str) -> Iterator[None]:
        before = self.marionette.current_window_handle
        self.switch_to(self.marionette.open(type="window", focus=True, private=True)["handle"])
        try:
            self.marionette.navigate(url)
            yield
        finally:
            self.marionette.close()
            self.switch_to(before)

    @property
    def address(self) -> str:
        return self.in_browser("return extension.baseURI.spec")

    def click_icon(self) -> None:
        self.in_browser("api.browserActionFor(extension).triggerAction(window)")

    def may_enter(self, url: str = "https://any.test/") -> bool:
        return self.in_browser(f"return extension.allowedOrigins.matches(Services.io.newURI('{url}'))")

    def settings_tab(self) -> str | None:
        """The newest tab, if the extension has opened its settings there."""
        is_open = self.in_browser("return gBrowser.selectedBrowser.currentURI.spec.includes('options.html')")
        return self.marionette.window_handles[-1] if is_open else None

    def choose_from_menu(self, selected: str) -> None:
        box = self.evaluate("() => getSelection().getRangeAt(0).getClientRects()[0].toJSON()")
        mouse = self.marionette.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(round(box["x"]) + 20, round(box["y"]) + 8).click(button=2).perform()
        item = """const menu = document.getElementById("contentAreaContextMenu");
          const item = menu.querySelector("[label='Analyse the selection']");"""
        self.wait_for(lambda: self.in_browser(f"{item} return menu.state === 'open' && !!item"))
        self.in_browser(f"{item} menu.activateItem(item)")

    def press_shortcut(self) -> None:
        self.in_browser("""document.querySelector("keyset[id^='ext-keyset'] key[key='M']").doCommand()""")

    def in_perspectives(self, function: str) -> Any:
        # Marionette, unlike a page, can look into a closed root.
        holder = self.evaluate(f"() => {ROOT}.querySelector('.perspectives')")
        frames = holder.shadow_root.find_elements("css selector", "iframe")
        if not frames:
            return None
        self.marionette.switch_to_frame(frames[0])
        try:
            return self.evaluate(function)
        finally:
            self.marionette.switch_to_frame()

    def evaluate(self, function: str, argument: Any = None) -> Any:
        return self.marionette.execute_script(f"return ({function})(arguments[0])", [argument], sandbox=None)

    def move_pointer(self, x: float, y: float, click: bool = False) -> None:
        mouse = self.marionette.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(round(x), round(y))
        (mouse.click() if click else mouse).perform()

    def pixels(self) -> bytes:
        probe = self.evaluate(
            """() => document.querySelector("#probe") ?? document.body.appendChild(Object.assign(
              document.createElement("div"), {id: "probe"}))"""
        )
        style = {"position": "absolute", "top": "0", "left": "0", "width": "400px", "height": "400px"}
        self.evaluate("([probe, style]) => void Object.assign(probe.style, style)", [probe, style])
        return self.marionette.screenshot(element=probe, format="binary", scroll=False)

    @property
    def badge(self) -> str:
        return self.in_browser(
            "return api.browserActionFor(extension).action.getContextData(gBrowser.selectedTab).badgeText"
        )


@contextmanager
def firefox_with(folder: Path, firefox_path: str, profile: Path) -> Iterator[FirefoxReader]:
    with Site() as site:
        port = free_port()
        preferences = {
            "marionette.port": port,
            # Every address but loopback leads to our own site, so nothing leaves the machine.
            "network.proxy.type": 1,
            **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
            **{f"network.proxy.{scheme}_port": site.port for scheme in ("http", "ssl")},
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.trr.mode": 5,
            "dom.security.https_first": False,
            "dom.ipc.processPrelaunch.enabled": False,
            "dom.ipc.processCount.webIsolated": 1,
            "dom.ipc.keepProcessesAlive.web": 1,
            "ui.prefersReducedMotion": 1,
            # The reader says yes when asked for a permission.
            "extensions.webextOptionalPermissionPrompts": False,
        }
        profile.mkdir()
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
        (profile / "user.js").write_text("".join(lines))
        flags = ["--headless", "--marionette", "--remote-allow-system-access", "--no-remote", "--profile", profile]
        env = {**os.environ, "MOZ_HEADLESS_WIDTH": "1280", "MOZ_HEADLESS_HEIGHT": "900"}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([firefox_path, *flags], env=env, **quiet) as process:
            try:
                marionette = Marionette("127.0.0.1", port)
                marionette.start_session(timeout=max(TIMEOUT_S, 120))
                yield FirefoxReader(marionette, folder, site)
                marionette.delete_session()
            finally:
                process.terminate()
