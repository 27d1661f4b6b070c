"""The `prism-local library` commands. Each imports what is heavy only when it runs."""

import click

from prism_local.cli.library import adding, feeds, finding, keeping, outlets


@click.group(
    commands=[
        adding.add,
        adding.domains,
        feeds.feeds,
        feeds.sync,
        finding.list_articles,
        finding.perspectives,
        finding.search,
        finding.stories,
        keeping.delete,
        keeping.export,
        keeping.history,
        keeping.reindex,
        outlets.outlets,
    ]
)
def library() -> None:
    """Keep articles, and find other perspectives on a story among them."""
