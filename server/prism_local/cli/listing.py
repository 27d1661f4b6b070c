"""Lays out the library's articles for a terminal."""

import textwrap
from collections.abc import Mapping
from typing import Any

import click

from prism_local.cli.terminal import STANCE_LABELS, printable
from prism_local.userdata.settings import last_port

_INDENT = "  "
_HEADLINES = 6
"""How many of a story's articles are shown."""


def counted(number: int, noun: str = "article") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe(article: Mapping[str, Any], width: int) -> str:
    """One of a search's results, or one perspective."""
    last = f"similarity {article['similarity']:.2f}" if "similarity" in article else article["source"]
    sides = [f"This article: {STANCE_LABELS[article['side']]}"] if "side" in article else []
    sides += [f"{topic['name']}: {STANCE_LABELS[topic['stance']]}" for topic in article.get("topics", [])]
    lines = [click.style(printable(f"[{article['id']}] {article['title'] or '(no title)'}"), bold=True)]
    if article["url"]:  # Never wrapped, so that it can be clicked.
        lines.append(_INDENT + printable(article["url"]))
    facts = ", ".join(filter(None, [_outlet(article), article["date"], last]))
    return "\n".join(lines + [_wrapped(line, width) for line in (facts, article["excerpt"], *sides)])


def describe_story(story: Mapping[str, Any], width: int) -> str:
    articles, dates = story["articles"], dict.fromkeys(filter(None, (story["first_date"], story["last_date"])))
    outlets = [f"{count} {side}" for side, count in story["outlets"].items() if count or side != "unrated"]
    facts = f"{', '.join(filter(None, [counted(len(articles)), ' to '.join(dates)]))}. Outlets: {', '.join(outlets)}."
    if story["one_sided"]:
        facts += f" Only the {story['one_sided']} covered this."
    lines = [click.style(printable(f"Story {story['id']}: {story['title']}"), bold=True), _wrapped(facts, width)]
    for article in articles[:_HEADLINES]:
        told = " | ".join(filter(None, [article["title"] or "(no title)", _outlet(article)]))
        lines.append(_wrapped(f"[{article['id']}] {told}", width, _INDENT))
    if len(articles) > _HEADLINES:
        lines.append(f"{_INDENT}and {len(articles) - _HEADLINES:,} more")
    return "\n".join(lines + [_INDENT + report_line(story["report"])] if story["report"] else lines)


def report_line(path: str) -> str:
    return f"Story report, while the server runs: http://127.0.0.1:{last_port()}{path}"


def _outlet(article: Mapping[str, Any]) -> str | None:
    """With its lean, and whose rating that is."""
    label = article["rating"] and article["rating"]["label"]
    return f"{article['outlet_name']}: {label or 'unrated'}" if article["outlet_name"] else label


def _wrapped(line: str, width: int, hanging: str = "") -> str:
    return textwrap.fill(printable(line), width, initial_indent=_INDENT, subsequent_indent=_INDENT + hanging)
