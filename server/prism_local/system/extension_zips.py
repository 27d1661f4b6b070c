"""Builds the stores' zips: `python -m prism_local.system.extension_zips DIR`. They hold no token."""

import json
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from prism_local.system.extension_folder import BROWSERS, extension_files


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


if __name__ == "__main__":
    for name in BROWSERS:
        print(write_zip(Path(sys.argv[1]), name))
