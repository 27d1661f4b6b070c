"""The `prism-local library` commands."""

import click


@click.group()
def library() -> None:
    """Keep articles, and find other perspectives on a story among them."""


@library.command()
@click.argument("state", type=click.Choice(["on", "off"]), required=False)
def history(state: str | None) -> None:
    """Show or set whether each article that the extension analyses is stored."""
    from prism_local.library.history import history_is_on, set_history

    if state:
        set_history(state == "on")
    if history_is_on():
        click.echo("Reading history is on. Each article that the extension analyses is stored in the library.")
    else:
        click.echo("Reading history is off. `prism-local library delete --history` deletes what it has stored.")
