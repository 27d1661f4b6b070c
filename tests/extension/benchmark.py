"""Times the extension on saved pages, in Chromium with the real server, and prints a Markdown table.

Run `cd tests && python -m extension.benchmark ../../shared/data/pages --write`.
"""

import argparse
import json
import os
import platform
import re
import shutil
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from support.pages import SavedPage, load_pages
from support.servers import running_server

from .base import ROOT, page_source, write_extension
from .driver import Reader, reader_with

MANUAL = Path(__file__).parents[2] / "docs" / "extension.md"
BLOCK = re.compile(r"(?<=<!-- benchmark -->\n).*(?=<!-- /benchmark -->)", re.DOTALL)
LONG_TASK_MS = 50
SETTLE_S, IDLE_S = 1, 3
IDLE_EVERY = 10
"""Every tenth page is also watched while idle."""
CATEGORIES = ["devtools.timeline", "disabled-by-default-devtools.timeline"]
# With the page's own scripts off, every task after the click is ours: script, and the style and layout that it causes.
NO_SCRIPTS = {"Content-Security-Policy": "script-src 'none'"}

_WATCH = f"""() => {{
  const when = (isSo) => new Promise((resolve) => {{
    const timer = setInterval(() => isSo() && (clearInterval(timer), resolve(Date.now())), 10);
  }});
  const has = (selector) => {ROOT}?.querySelector(selector);
  const isPainted = () => Array.from(CSS.highlights).some(([name, [range]]) => !name.includes("words") &&
    getComputedStyle(range.startContainer.parentElement, `::highlight(${{name}})`).textDecorationLine === "underline");
  window.times = Promise.all([
    when(() => isPainted() || (!CSS.highlights.size && has(".sentences, .retry"))),
    when(() => has(".topics:not([aria-busy]), .retry")),
  ]);
}}"""


@dataclass(frozen=True)
class Timing:
    marks_s: float
    stance_s: float
    script_ms: float
    """The longest task that runs our script, with the style and layout that it forces."""
    task_ms: float
    """The longest task of any kind, the browser's rendering included."""
    idle_calls: int | None


def traced(reader: Reader, act: Any) -> tuple[Any, list[dict[str, Any]]]:
    reader.context.browser.start_tracing(categories=CATEGORIES)
    result = act()
    return result, json.loads(reader.context.browser.stop_tracing())["traceEvents"]


def our_calls(events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    calls = (event for event in events if event["name"] in ("FunctionCall", "EvaluateScript"))
    return [call for call in calls if "/src/content/" in call["args"].get("data", {}).get("url", "")]


def time_page(reader: Reader, saved: SavedPage, watch_idle: bool) -> Timing:
    page = reader.open(saved.html, saved.url, NO_SCRIPTS)
    page.evaluate("new Promise((resolve) => requestIdleCallback(resolve))")

    def click() -> list[float]:
        page.evaluate(_WATCH)
        clicked = time.time()
        reader.click_icon()
        return [ms / 1000 - clicked for ms in page.evaluate("times")]

    (marks_s, stance_s), events = traced(reader, click)
    assert reader.has(".sentences") and not reader.has(".retry"), f"{saved.name}: {reader.text()}"
    calls = our_calls(events)
    thread = calls[0]["pid"], calls[0]["tid"]
    tasks = [each for each in events if each["name"] == "RunTask" and (each["pid"], each["tid"]) == thread]
    tasks = [task for task in tasks if "dur" in task]
    ours = [task for task in tasks if any(0 <= call["ts"] - task["ts"] <= task["dur"] for call in calls)]
    idle_calls = None
    if watch_idle:
        reader.pause(SETTLE_S)
        idle_calls = len(our_calls(traced(reader, lambda: reader.pause(IDLE_S))[1]))
    script_ms, task_ms = (max(task["dur"] for task in group) / 1000 for group in (ours, tasks))
    return Timing(marks_s, stance_s, script_ms, task_ms, idle_calls)


def machine() -> str:
    described = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", described.read_text()) if described.exists() else []
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{cores} cores of {[*names, platform.machine()][0]}"


def table(timings: list[Timing]) -> str:
    def row(name: str, values: list[float], unit: str) -> str:
        figures = median(values), quantiles(values, n=10, method="inclusive")[-1], max(values)
        return f"| {name} | " + " | ".join(f"{each:.{2 if unit == 's' else 0}f} {unit}" for each in figures) + " |"

    idle = [each.idle_calls for each in timings if each.idle_calls is not None]
    return "\n".join(
        [
            f"| {len(timings)} articles | Median | 90th percentile | Worst |",
            "| --- | --- | --- | --- |",
            row("Click to first marks", [each.marks_s for each in timings], "s"),
            row("Click to stance", [each.stance_s for each in timings], "s"),
            row("Longest task that runs our script", [each.script_ms for each in timings], "ms"),
            row("Longest task, rendering included", [each.task_ms for each in timings], "ms"),
            "",
            f"Articles with a task of our script over {LONG_TASK_MS} ms: "
            f"{sum(each.script_ms > LONG_TASK_MS for each in timings)}. "
            f"Calls of our script on {len(idle)} idle pages, in {IDLE_S} s each: {sum(idle)}.",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--limit", type=int, help="only the first articles; at least 2")
    parser.add_argument("--write", action="store_true", help="also put the figures into docs/extension.md")
    options = parser.parse_args()
    articles = [page for page in load_pages(options.pages) if page.is_english_article][: options.limit]
    timings = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "home").mkdir()
        with running_server(folder / "home") as server:
            extension = write_extension(folder / "extension", server.home, server.port)
            with reader_with(extension, shutil.which("chromium"), folder / "profile") as reader:
                reader.open(page_source("column"))
                reader.analyze()  # Warms the server and the browser, and no sentence of the articles.
                for n, saved in enumerate(articles):
                    timings.append(time_page(reader, saved, n % IDLE_EVERY == 0))
                    print(saved.name, timings[-1], file=sys.stderr)
                chromium = reader.context.browser.version.partition(".")[0]
    figures = f"{table(timings)}\nMeasured on {machine()}, in Chromium {chromium}.\n"
    print(figures)
    if options.write:
        MANUAL.write_text(BLOCK.sub(lambda _: figures, MANUAL.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
