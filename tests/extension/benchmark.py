"""Times the extension on saved pages, in Chromium with the real server, and prints a Markdown table.

Run `cd tests && python -m extension.benchmark ../../shared/data/pages --write`. With `--against CHECKOUT`, that
checkout's server and extension are timed too, on the same pages.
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
from .placement import on_screen, scroll_to_article

REPOSITORY = Path(__file__).parents[2]
MANUAL = REPOSITORY / "docs" / "extension.md"
BLOCK = re.compile(r"(?<=<!-- benchmark -->\n).*(?=<!-- /benchmark -->)", re.DOTALL)
ROWS = {
    "screen_s": "Click until the whole first screen is marked",
    "marks_s": "Click to all the marks",
    "stance_s": "Click to topics and sides",
    "script_ms": "Longest task that runs our script",
    "task_ms": "Longest task, rendering included",
}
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
  const isPainted = () => Array.from(CSS.highlights).every(([name, [range]]) => name.includes("words") ||
    getComputedStyle(range.startContainer.parentElement, `::highlight(${{name}})`).textDecorationLine === "underline");
  const isDrawn = () => (CSS.highlights.size || has(".sentences")) && isPainted();
  const isWhole = () => / of /.test(has(".sentences h2")?.textContent);
  const steps = [isDrawn, () => isWhole() && isDrawn(), () => has(".topics:not([aria-busy])")];
  window.times = Promise.all(steps.map((isDone) => when(() => has(".retry") || isDone())));
}}"""


@dataclass(frozen=True)
class Timing:
    screen_s: float
    """Until every sentence in the window has its verdict drawn, whether or not that is a mark."""
    on_screen: int
    """The sentences up to the bottom of the window."""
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
    scroll_to_article(reader, saved)
    reader.forget_reports()
    page.evaluate("new Promise((resolve) => requestIdleCallback(resolve))")

    def click() -> list[float]:
        page.evaluate(_WATCH)
        clicked = time.time()
        reader.click_icon()
        return [ms / 1000 - clicked for ms in page.evaluate("times")]

    (first_s, marks_s, stance_s), events = traced(reader, click)
    assert reader.has(".sentences") and not reader.has(".retry"), f"{saved.name}: {reader.text()}"
    needed, answered = on_screen(reader, reader.report), len(reader.first_report["sentences"])
    # A first answer that is the whole one is timed in the same way in every version.
    marks_s = first_s if answered == len(reader.report["sentences"]) else marks_s
    screen_s = first_s if answered >= needed else marks_s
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
    return Timing(screen_s, needed, marks_s, stance_s, script_ms, task_ms, idle_calls)


def machine() -> str:
    described = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", described.read_text()) if described.exists() else []
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{cores} cores of {[*names, platform.machine()][0]}"


def time_checkout(checkout: Path, articles: list[SavedPage]) -> tuple[list[Timing], str]:
    """Also gives Chromium's version."""
    env, timings = {"PYTHONPATH": os.pathsep.join(str(checkout / part) for part in ("server", "models"))}, []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "home").mkdir()
        with running_server(folder / "home", env=env) as server:
            extension = write_extension(folder / "extension", server.home, server.port, env=env)
            with reader_with(extension, shutil.which("chromium"), folder / "profile") as reader:
                reader.open(page_source("column"))
                reader.analyze()  # Warms the server and the browser, and no sentence of the articles.
                for n, saved in enumerate(articles):
                    timings.append(time_page(reader, saved, n % IDLE_EVERY == 0))
                    print(checkout.name, saved.name, timings[-1], file=sys.stderr)
                return timings, reader.context.browser.version.partition(".")[0]


def table(timings: list[Timing], others: list[Timing], other_name: str) -> str:
    def row(name: str, field: str) -> list[str]:
        values, theirs = ([getattr(each, field) for each in group] for group in (timings, others))
        figures = [median(values), quantiles(values, n=10, method="inclusive")[-1], max(values)]
        figures += [median(theirs)] if others else []
        return [name, *(f"{each:.2f} s" if field.endswith("_s") else f"{each:.0f} ms" for each in figures)]

    header = [f"{len(timings)} articles", "Median", "90th percentile", "Worst"]
    header += [f"Median of {other_name}"] if others else []
    rows = [header, ["---"] * len(header), *(row(name, field) for field, name in ROWS.items())]
    idle = [each.idle_calls for each in timings if each.idle_calls is not None]
    return "\n".join(
        [
            *(f"| {' | '.join(cells)} |" for cells in rows),
            "",
            f"The first screen has a median of {median(each.on_screen for each in timings):.0f} sentences.",
            f"Articles with a task of our script over {LONG_TASK_MS} ms: "
            f"{sum(each.script_ms > LONG_TASK_MS for each in timings)}. "
            f"Calls of our script on {len(idle)} idle pages, in {IDLE_S} s each: {sum(idle)}.",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--limit", type=int, help="only the first articles; at least 2")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="another version, to time beside this one")
    parser.add_argument("--name", default="the other version", help="what the table calls that one")
    parser.add_argument("--write", action="store_true", help="also put the figures into docs/extension.md")
    options = parser.parse_args()
    if options.against and not (options.against / "server" / "prism_local").is_dir():
        parser.error(f"{options.against} is not a checkout of prism-local")
    articles = [page for page in load_pages(options.pages) if page.is_english_article][: options.limit]
    timings, chromium = time_checkout(REPOSITORY, articles)
    others = time_checkout(options.against.resolve(), articles)[0] if options.against else []
    figures = f"{table(timings, others, options.name)}\nMeasured on {machine()}, in Chromium {chromium}.\n"
    print(figures)
    if options.write:
        MANUAL.write_text(BLOCK.sub(lambda _: figures, MANUAL.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
