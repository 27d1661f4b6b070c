"""The `prism-local library` commands. Each imports what is heavy only when it runs."""

import click

from prism_local.cli.library import adding, finding, keeping


@click.group(
    commands=[
        adding.add,
        adding.domains,
        adding.feeds,
        adding.sync,
        finding.list_articles,
        finding.perspectives,
        finding.search,
        keeping.delete,
        keeping.export,
        keeping.history,
        keeping.reindex,
    ]
)
def library() -> None:
    """Keep articles, and find other perspectives on a story among them."""
