"""What a reader can do and see in either browser."""

import json
import os
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from support.servers import COMMAND

PAGES = Path(__file__).parent / "pages"
NODE_MODULES = Path(__file__).parents[2] / "node_modules"
TIMEOUT_S = 60
SERVER_SITE = "http://127.0.0.1/*"

ROOT = "document.getElementById('prism-local-host')?.shadowRoot"
_RANGES = """const rangesOf = (wanted) => {
  const found = [];
  CSS.highlights.forEach((ranges, name) => wanted.test(name) && ranges.forEach((range) => found.push([name, range])));
  return found;
};
const sentences = rangesOf(/^prism-(?!words|current)/).map(([, range]) => range)
  .sort((a, b) => a.startContainer.getRootNode() === b.startContainer.getRootNode()
    ? a.compareBoundaryPoints(Range.START_TO_START, b) : 0);"""


def write_extension(
    folder: Path, home: Path, port: int, browser: str = "chromium", env: Mapping[str, str] | None = None
) -> Path:
    command = [*COMMAND, "extension", "--browser", browser, "--out", str(folder), "--port", str(port)]
    env = {**os.environ, "PRISM_LOCAL_HOME": str(home), **(env or {})}
    subprocess.run(command, env=env, check=True, capture_output=True)
    return folder


def page_source(name: str) -> str:
    return (PAGES / f"{name}.html").read_text(encoding="utf-8")


def published(url: str, html: str = "") -> str:
    """`html` with the tags by which a publisher says that the page at `url` is an article."""
    tags = {"og:type": "article", "og:url": url, "article:published_time": "2025-03-04T09:00:00Z"}
    return html + "".join(f"<meta property='{name}' content='{value}'>" for name, value in tags.items())


def node_module(path: str) -> Path:
    assert (NODE_MODULES / path).exists(), f"node_modules/{path} is missing. Run `npm ci`."
    return NODE_MODULES / path


class BaseReader(ABC):
    """A browser with the extension loaded from `folder`."""

    folder: Path

    @abstractmethod
    def open(self, html: str, url: str = "", headers: dict[str, str] | None = None) -> Any:
        """Shows `html` in a new tab, in place of the others. By default it is on a site that we have no access to."""

    @abstractmethod
    def open_tab(self, url: str) -> Any:
        """Opens a real address beside the other tabs. Returns what `switch_to` takes."""

    @abstractmethod
    def close_tabs(self) -> None:
        """All but the blank one that keeps the browser running."""

    @abstractmethod
    def switch_to(self, tab: Any) -> None: ...

    @property
    @abstractmethod
    def address(self) -> str:
        """Of the extension's own files, ending in a slash."""

    @abstractmethod
    def click_icon(self) -> None: ...

    @abstractmethod
    def choose_from_menu(self, selected: str) -> None: ...

    @abstractmethod
    def press_shortcut(self) -> None: ...

    @abstractmethod
    def in_perspectives(self, function: str) -> Any:
        """Calls a JavaScript function in the frame of other perspectives. None until there is one."""

    @abstractmethod
    def evaluate(self, function: str, argument: Any = None) -> Any:
        """Calls a JavaScript function as one of the page's own scripts."""

    @abstractmethod
    def move_pointer(self, x: float, y: float, click: bool = False) -> None: ...

    @abstractmethod
    def pixels(self) -> bytes:
        """A picture of the page's top left, where the panel is not."""

    def pause(self, seconds: float) -> None:
        time.sleep(seconds)

    def configure(self, port: int, token: str) -> None:
        (self.folder / "config.json").write_text(json.dumps({"port": port, "token": token}))

    def wait_for(self, condition: Callable[[], Any]) -> Any:
        deadline = time.monotonic() + TIMEOUT_S
        while not (result := condition()):
            assert time.monotonic() < deadline, f"timed out; marks: {self.sentence_marks}; panel: {self.text()}"
            self.pause(0.05)
        return result

    def open_settings(self) -> Any:
        tab = self.open_tab(f"{self.address}src/options/options.html")
        self.wait_for(lambda: self.text("#connection") and self.text("#shortcuts"))
        return tab

    def analyze(self) -> Any:
        self.click_icon()
        self.wait_for_outcome()

    def wait_for_outcome(self) -> None:
        self.wait_for(lambda: self.has(".body:not([aria-busy]) :is(.topics:not([aria-busy]), .retry)"))

    def wait_for_mark(self, words: str) -> None:
        self.wait_for(lambda: any(words in mark for mark in self.sentence_marks))

    def wait_for_text(self, words: str, selector: str = ".panel") -> None:
        self.wait_for(lambda: words in self.text(selector))

    def has(self, selector: str) -> bool:
        return self._with_element(selector, "!!element?.checkVisibility()")

    def text(self, selector: str = ".panel") -> str:
        """Of our own interface if it has such an element, else of the page's."""
        return self._with_element(selector, "element?.checkVisibility() ? element.textContent : ''")

    def press(self, selector: str) -> None:
        """A real click, which a script's is not."""
        self.wait_for(lambda: self.has(selector))
        self._with_element(selector, "element.scrollIntoView({block: 'nearest'})")
        box = self._with_element(selector, "element.getBoundingClientRect().toJSON()")
        self.move_pointer(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, click=True)

    def _with_element(self, selector: str, expression: str) -> Any:
        find = f"const element = {ROOT}?.querySelector(selector) ?? document.querySelector(selector);"
        return self.evaluate(f"(selector) => {{ {find} return {expression}; }}", selector)

    @property
    def highlights(self) -> dict[str, list[str]]:
        """The text of each painted range, by the highlight's name without its prefix."""
        found: dict[str, list[str]] = {}
        for name, text in self.evaluate(f"() => {{ {_RANGES} return rangesOf(/./).map(([n, r]) => [n, `${{r}}`]); }}"):
            found.setdefault(name.removeprefix("prism-"), []).append(text)
        return found

    @property
    def sentence_marks(self) -> list[str]:
        """The text of the marked sentences in page order, with white space collapsed."""
        texts = self.evaluate(f"() => {{ {_RANGES} return sentences.map(String); }}")
        return [" ".join(text.split()) for text in texts if text]

    @property
    def marked_parents(self) -> set[str]:
        """The ids of the elements in which a mark begins."""
        return set(self.evaluate(f"() => {{ {_RANGES} return sentences.map((r) => r.startContainer.parentNode.id); }}"))

    def hover_over(self, sentence: str) -> None:
        index = self.sentence_marks.index(sentence)
        box = self.evaluate(f"() => {{ {_RANGES} return sentences[{index}].getClientRects()[0].toJSON(); }}")
        self.move_pointer(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
