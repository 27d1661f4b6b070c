"""`prism-local library outlets`."""

import click

from prism_local.cli.terminal import printable
from prism_local.inputs.outlets import describe, outlet_name, rate, shipped_rows


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME|DOMAIN|URL]...")
def outlets(names: tuple[str, ...]) -> None:
    """Show outlets' leans, and whose rating each is. With no name, show all that are rated."""
    from prism_local.library.domains import own_domains

    own = own_domains()
    for name in names or sorted({row["domain"] for row in shipped_rows()} | own.keys()):
        outlet = outlet_name(name=name)
        shown = name if outlet == name else f"{name} ({outlet})"
        click.echo(printable(f"{shown}: {describe(rate(name=name, own=own))}"))
