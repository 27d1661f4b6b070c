"""Regenerates docs/images/extension.png with the real models. Run `cd tests && python -m extension.screenshot`."""

import argparse
import shutil
import tempfile
from pathlib import Path

from support.servers import running_server

from .base import page_source, write_extension
from .driver import reader_with

DEFAULT_OUT = Path(__file__).parents[2] / "docs" / "images" / "extension.png"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=DEFAULT_OUT)
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--chromium", default=shutil.which("chromium"), help="default: on PATH, else Playwright's")
    options = parser.parse_args()
    look = {
        "viewport": {"width": 1240, "height": 760},
        "device_scale_factor": 1.5,
        "color_scheme": "dark" if options.dark else "light",
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "home").mkdir()
        with running_server(folder / "home") as server:
            extension = write_extension(folder / "extension", server.home, server.port)
            with reader_with(extension, options.chromium, folder / "profile", **look) as reader:
                page = reader.open(page_source("column"))
                reader.analyze()
                if reader.sentence_marks:
                    reader.hover_over(reader.sentence_marks[-1])
                    reader.card.wait_for()
                page.screenshot(path=options.out)
    print(options.out)


if __name__ == "__main__":
    main()
