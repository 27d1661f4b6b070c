"""Builds the zips for the browsers' stores: `python -m prism_local.extension_zips DIR`. They hold no token."""

import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import click

from prism_local.extension_folder import BROWSERS, extension_files


def write_zip(folder: Path, browser: str) -> Path:
    """The same sources give the same bytes, so that a store's reviewer can compare them."""
    files = extension_files(browser)
    version = json.loads(files[Path("manifest.json")])["version"]
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"prism-local-{version}-{browser}.zip"
    with ZipFile(path, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(ZipInfo(name.as_posix()), data, ZIP_DEFLATED)
    return path


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    """Write one zip for each browser into FOLDER."""
    for browser in BROWSERS:
        click.echo(write_zip(folder, browser))


if __name__ == "__main__":
    main()
