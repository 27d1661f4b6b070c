"""Lays out the library's articles for a terminal."""

import textwrap
from collections.abc import Mapping
from typing import Any

import click

from prism_local.cli.terminal import STANCE_LABELS, printable
from prism_local.inputs.lean import lean_name

_INDENT = "  "


def counted(number: int, noun: str = "article") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe(article: Mapping[str, Any], width: int) -> str:
    """One of a search's results, or one perspective."""
    facts = [article.get("outlet"), article["date"]]
    if "similarity" in article:
        facts.append(f"similarity {article['similarity']:.2f}")
    else:
        facts += [article["source"], None if article["lean"] is None else f"labelled {lean_name(article['lean'])}"]
    topics = [f"{topic['name']}: {STANCE_LABELS[topic['stance']]}" for topic in article.get("topics", [])]
    lines = [click.style(printable(f"[{article['id']}] {article['title'] or '(no title)'}"), bold=True)]
    if article["url"]:  # Never wrapped, so that it can be clicked.
        lines.append(_INDENT + printable(article["url"]))
    for line in (", ".join(filter(None, facts)), article["excerpt"], *topics):
        lines.append(textwrap.fill(printable(line), width, initial_indent=_INDENT, subsequent_indent=_INDENT))
    return "\n".join(lines)
