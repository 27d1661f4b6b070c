"""Writes the commands' help into docs/cli.md. `make docs` runs it."""

from pathlib import Path

import click

from prism_local.cli import main

PAGE = Path(__file__).parents[2] / "docs" / "cli.md"
MARKER = "<!-- `make docs` writes the rest of this page. -->\n"


def _sections(command: click.Command, name: str, parent: click.Context | None = None) -> str:
    context = click.Context(command, parent, name, terminal_width=100, **command.context_settings)
    section = f"\n### {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    children = sorted(getattr(command, "commands", {}).items())
    return section + "".join(_sections(child, child_name, context) for child_name, child in children)


def updated_page() -> str:
    return PAGE.read_text("utf-8").partition(MARKER)[0] + MARKER + _sections(main, "prism-local")


if __name__ == "__main__":
    PAGE.write_text(updated_page(), "utf-8")
