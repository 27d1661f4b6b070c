"""Writes the folder that a browser loads: the extension, with this user's port and token."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from prism_local.errors import InputError
from prism_local.userdata.paths import home
from prism_local.userdata.records import Format
from prism_local.userdata.settings import Port
from prism_local.userdata.storage import locked, write_private
from prism_local.userdata.tokens import current_token

LOAD_STEPS = {
    "chromium": (
        "Open chrome://extensions and switch on Developer mode.",
        'Choose "Load unpacked" and pick that folder.',
        "Open a news article and click the extension's icon, under the puzzle piece in the toolbar.",
    ),
    "firefox": (
        "Open about:debugging#/runtime/this-firefox.",
        'Choose "Load Temporary Add-on" and pick manifest.json in that folder.',
        "Open a news article and click the extension's icon, under the puzzle piece in the toolbar.",
    ),
}
BROWSERS = tuple(LOAD_STEPS)
GECKO_ID = "prism-local@prism-local.invalid"
MIN_FIREFOX = "146.0"
"""The first to underline a CSS highlight, and the line is what tells the types apart."""

_SENT = {"required": ["browsingActivity", "websiteContent"]}
"""A page's address and text. Mozilla counts all that leaves the browser, even for a program on the same computer."""
_SOURCE_FOLDERS = ("src", "icons")
_MARKER = "written-by-prism-local.json"


@dataclass(frozen=True)
class _Written:
    browser: str
    port: Port


_WRITTEN = Format(_Written, "That folder is not kept up to date until you run `prism-local extension`.")


def default_folder(browser: str) -> Path:
    return home() / f"extension-{browser}"


def write_extension(folder: Path, browser: str, port: int) -> None:
    """Fills a new or empty folder, or updates one that we wrote. The path stays, as the browser's id depends on it."""
    with locked("extension"):
        if folder.exists() and not (folder / _MARKER).is_file() and (folder.is_file() or any(folder.iterdir())):
            raise InputError(f"{folder} holds something that prism-local did not write. Use a new or empty folder.")
        config = json.dumps({"port": port, "token": current_token()}).encode()
        files = {Path("config.json"): config, **extension_files(browser)}
        _WRITTEN.write(folder / _MARKER, _Written(browser, port))
        folder.chmod(0o700)
        for path, data in files.items():
            write_private(folder / path, data)
        for stale in set(_source_files(folder)) - set(files):
            (folder / stale).unlink()


def refresh_default_folders(port: int | None = None) -> None:
    """Brings the default folders that exist up to date. Without `port`, each keeps its own."""
    for browser in BROWSERS:
        if record := _WRITTEN.read(default_folder(browser) / _MARKER):
            write_extension(default_folder(browser), browser, port or record.port)


def extension_files(browser: str) -> dict[Path, bytes]:
    """The extension for a browser, with no port and no token."""
    source = _source()
    manifest = json.loads((source / "manifest.json").read_bytes())
    if browser == "firefox":
        manifest = _for_firefox(manifest)
    return {
        **{path: (source / path).read_bytes() for path in _source_files(source)},
        Path("manifest.json"): json.dumps(manifest, indent=2).encode(),
    }


def _source() -> Path:
    """The wheel carries the extension inside this package; in a checkout it lies at the top."""
    package = Path(__file__).parents[1]
    return package / "extension" if (package / "extension").is_dir() else package.parent.parent / "extension"


def _source_files(root: Path) -> list[Path]:
    return [path.relative_to(root) for name in _SOURCE_FOLDERS for path in (root / name).rglob("*") if path.is_file()]


def _for_firefox(manifest: dict[str, Any]) -> dict[str, Any]:
    background = dict(manifest["background"])
    background["scripts"] = [background.pop("service_worker")]
    shared = {key: value for key, value in manifest.items() if key != "minimum_chrome_version"}
    # Firefox has no dynamic addresses: an extension's is random for each install.
    resources = [{key: each[key] for key in ("resources", "matches")} for each in manifest["web_accessible_resources"]]
    gecko = {"id": GECKO_ID, "strict_min_version": MIN_FIREFOX, "data_collection_permissions": _SENT}
    return {
        **shared,
        "background": background,
        "web_accessible_resources": resources,
        "browser_specific_settings": {"gecko": gecko},
    }
